//! A kernel process, started as game.proto says.

use std::fs::File;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};

use prost::Message;

use crate::process::connection::Channel;
use crate::v1;

struct Process {
    child: Child,
    socket: UnixStream,
    /// Reads what the game prints. A file never makes it wait, as a pipe would.
    output_file: File,
}

impl Process {
    fn start(program: &str) -> io::Result<Self> {
        // SAFETY: the name is a C string.
        let memory = unsafe { libc::memfd_create(c"holm-output".as_ptr(), libc::MFD_CLOEXEC) };
        if memory < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the descriptor is new, so nothing else owns it.
        let _owner = unsafe { OwnedFd::from_raw_fd(memory) };
        let path = format!("/proc/self/fd/{memory}");
        let (output_file, output) = (File::open(&path)?, File::options().append(true).open(&path)?);
        let (socket, child_socket) = UnixStream::pair()?;
        let mut command = Command::new(program);
        command.stdin(OwnedFd::from(child_socket)).stdout(output.try_clone()?).stderr(output);
        Ok(Self { child: command.spawn()?, socket, output_file })
    }

    fn connect(&mut self, game: &v1::GameSpec) -> io::Result<Channel> {
        self.socket.write_all(&game.encode_length_delimited_to_vec())?;
        let mut bytes = Vec::new();
        loop {
            let mut byte = [0];
            self.socket.read_exact(&mut byte)?;
            bytes.extend(byte);
            if let Ok(listening) = v1::Listening::decode_length_delimited(bytes.as_slice()) {
                return Channel::open(listening.socket.as_ref());
            }
        }
    }

    /// Ends the game, and waits until it has printed everything.
    fn end(&mut self) {
        self.socket.shutdown(Shutdown::Both).ok();
        self.child.wait().ok();
    }

    /// What the game has printed since the last call.
    fn take_output(&mut self) -> String {
        let mut bytes = Vec::new();
        self.output_file.read_to_end(&mut bytes).ok();
        String::from_utf8_lossy(&bytes).into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
        // The test runner shows this if the test has failed.
        print!("{}", self.take_output());
    }
}

pub struct Kernel {
    channel: Channel,
    process: Process,
    skipped_runs: u64,
}

impl Kernel {
    #[track_caller]
    pub fn start(program: &str, game: &v1::GameSpec) -> Self {
        let mut process = Process::start(program)
            .unwrap_or_else(|error| panic!("cannot start {program}: {error}"));
        let channel = process.connect(game).unwrap_or_else(|error| {
            process.end();
            panic!("the kernel did not start: {error}\n{}", process.take_output())
        });
        let mut kernel = Self { channel, process, skipped_runs: 0 };
        kernel.check_runs();
        kernel
    }

    #[track_caller]
    pub fn call<In, Out>(&mut self, method: &'static str, request: In) -> Out
    where
        In: Message + 'static,
        Out: Message + Default + 'static,
    {
        use tonic::Code::{FailedPrecondition, InvalidArgument};
        let status = match self.channel.call(method, request) {
            Ok(reply) => return reply,
            Err(status) => status,
        };
        if !matches!(status.code(), InvalidArgument | FailedPrecondition) {
            self.process.end();
        }
        panic!("{}\n{}", status.message(), self.process.take_output())
    }

    /// Panics if a run has failed for good since the last call.
    #[track_caller]
    pub fn check_runs(&mut self) {
        let status: v1::GameStatus =
            self.call("/holm.v1.Control/Status", v1::StatusRequest::default());
        let skipped = status.plugins.iter().map(|plugin| plugin.skipped_runs).sum();
        let before = std::mem::replace(&mut self.skipped_runs, skipped);
        assert!(before == skipped, "a system failed\n{}", self.process.take_output());
    }

    #[track_caller]
    pub fn query(&mut self, types: Vec<String>) -> v1::Snapshot {
        self.call("/holm.v1.Control/Query", v1::QueryRequest { types })
    }

    /// Waits until they have been applied.
    #[track_caller]
    pub fn post(&mut self, posts: Vec<v1::Post>) -> Vec<v1::post_reply::Result> {
        let reply: v1::PostReply =
            self.call("/holm.v1.Control/Post", v1::PostRequest { posts, wait: true });
        self.check_runs();
        reply.results
    }
}
