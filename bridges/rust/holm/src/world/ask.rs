use std::marker::PhantomData;

use super::call::full_name;
use crate::data::heap;
use crate::data::packing::clone_contents;
use crate::process::catalogue::catalogue;
use crate::process::run::Run;
use crate::system::declaration::{Declaration, add_once};
use crate::{Call, Context, Param, Payload, v1};

/// Why the kernel gave no answer: the system refused, keeps failing, or is absent or disabled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoAnswer(pub String);

impl std::fmt::Display for NoAnswer {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for NoAnswer {}

/// Asks the manual system `S`, which must only read, and waits for its answer.
pub struct Ask<'run, S> {
    run: &'run Run<'run>,
    index: usize,
    callee: PhantomData<S>,
}

impl<S: Call> Ask<'_, S> {
    /// Asks once. A question is a round trip between processes, so prefer [`batch`](Self::batch).
    pub fn one(&self, argument: S::Argument) -> Result<S::Answer, NoAnswer> {
        Ok(self.batch([argument])?[0])
    }

    /// Gives the answers in the order of the arguments. One refusal refuses the whole batch.
    pub fn batch(
        &self,
        arguments: impl IntoIterator<Item = S::Argument>,
    ) -> Result<Vec<S::Answer>, NoAnswer> {
        let (mut bytes, mut rows) = (Vec::new(), 0);
        for argument in arguments {
            argument.append_to(&mut bytes);
            rows += 1;
        }
        let answers = ask(self.run, self.index, &bytes, rows, &S::Answer::type_name())?;
        Ok((0..rows).map(|row| Payload::load(&answers[row * size_of::<S::Answer>()..])).collect())
    }
}

fn ask(
    run: &Run,
    index: usize,
    arguments: &[u8],
    rows: usize,
    answer_type: &str,
) -> Result<Vec<u8>, NoAnswer> {
    if rows == 0 {
        return Ok(Vec::new());
    }
    // Neither the arguments nor what nested runs make outlive the answer.
    let answer = heap::scoped(|| {
        run.runner.ask(v1::Ask {
            id: run.request.id,
            system: index as u32,
            arguments_offset: heap::write_array(arguments),
            rows: rows as u64,
        })
    });
    let view = answer.answers.ok_or(NoAnswer(answer.reason))?;
    let Ok(id) = catalogue().id_of(answer_type) else { return Ok(Vec::new()) };
    let shape = catalogue().get(id).layout();
    let mut answers = run.copy(&view, rows * shape.size as usize);
    // The kernel's strings and lists last only until the next ask.
    clone_contents(shape, &mut answers);
    Ok(answers)
}

// SAFETY: it declares whom it asks, and gives only copies.
unsafe impl<S: Call> Param for Ask<'_, S> {
    type Item<'run> = Ask<'run, S>;

    fn declare(system: &mut Declaration) -> usize {
        system.asked.push([full_name::<S>(), S::Argument::type_name(), S::Answer::type_name()]);
        add_once(&mut system.message.asks, full_name::<S>())
    }

    unsafe fn fetch<'run>(context: &'run Context<'run>, index: usize) -> Ask<'run, S> {
        Ask { run: context.run, index, callee: PhantomData }
    }
}
