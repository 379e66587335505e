//! The plugin's end of `v1::Shortcut`.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::os::fd::AsRawFd;
use std::time::Instant;

use prost::Message;

use super::connection::Received;
use crate::v1;

pub struct PipeStream {
    reading: BufReader<File>,
    writing: File,
}

impl PipeStream {
    pub fn open(paths: &v1::Shortcut) -> io::Result<Self> {
        Ok(Self {
            reading: BufReader::new(File::open(&paths.to_plugin)?),
            writing: File::options().write(true).open(&paths.from_plugin)?,
        })
    }

    /// If the kernel has gone, the next `receive` says so.
    pub fn send(&mut self, message: &v1::FromPlugin) {
        let mut bytes = (message.encoded_len() as u32).to_le_bytes().to_vec();
        message.encode(&mut bytes).expect("a vector has room");
        self.writing.write_all(&bytes).ok();
    }

    pub fn receive(&mut self, deadline: Option<Instant>) -> Received {
        if deadline.is_some_and(|time| !self.is_ready_by(time)) {
            return Received::Nothing;
        }
        match self.read() {
            Ok(v1::ToPlugin { message: Some(message) }) => Received::Message(message.into()),
            _ => Received::End(String::new()),
        }
    }

    fn read(&mut self) -> io::Result<v1::ToPlugin> {
        let mut length = [0; 4];
        self.reading.read_exact(&mut length)?;
        let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
        self.reading.read_exact(&mut bytes)?;
        Ok(v1::ToPlugin::decode(&bytes[..])?)
    }

    fn is_ready_by(&self, deadline: Instant) -> bool {
        let mut pipe = libc::pollfd {
            fd: self.reading.get_ref().as_raw_fd(),
            events: libc::POLLIN,
            revents: 0,
        };
        while self.reading.buffer().is_empty() {
            let left = deadline.saturating_duration_since(Instant::now());
            let time =
                libc::timespec { tv_sec: left.as_secs() as _, tv_nsec: left.subsec_nanos().into() };
            // SAFETY: both pointers are to locals, and there is one descriptor.
            match unsafe { libc::ppoll(&mut pipe, 1, &time, std::ptr::null()) } {
                0 => return false,
                -1 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
                _ => break,
            }
        }
        true
    }
}
