//! Opening a file that may be a pipe, so that a wait for its writer can be cancelled.

use crate::budget::{Budget, Stopped};
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

const CHUNK_BYTES: usize = 1 << 16;
const CANCEL_INTERVAL: Duration = Duration::from_millis(20);

/// A stream that another thread opens and reads, since neither can be interrupted.
pub struct Pipe {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    budget: Budget,
}

impl Pipe {
    /// Once `budget` is cancelled, a read that would wait fails with [`Stopped::Cancelled`].
    pub fn new<R: Read>(open: impl FnOnce() -> io::Result<R> + Send + 'static, budget: &Budget) -> Self {
        let (sender, chunks) = sync_channel(0);
        std::thread::spawn(move || {
            let forward = || {
                let (mut stream, mut buffer) = (open()?, vec![0; CHUNK_BYTES]);
                loop {
                    match stream.read(&mut buffer) {
                        Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                        Ok(count @ 1..) if sender.send(Ok(buffer[..count].to_vec())).is_ok() => {}
                        ended => return ended.map(drop),
                    }
                }
            };
            forward().unwrap_or_else(|error| _ = sender.send(Err(error)));
        });
        Self { chunks, chunk: Cursor::default(), budget: budget.clone() }
    }

    /// Like `File::open`. Only what is neither a regular file nor a folder gets a thread.
    pub fn open(path: &Path, budget: &Budget) -> io::Result<Box<dyn Read + Send>> {
        let (kind, path) = (path.metadata()?.file_type(), path.to_owned());
        Ok(if kind.is_file() || kind.is_dir() {
            Box::new(File::open(path)?)
        } else {
            Box::new(Self::new(|| File::open(path), budget))
        })
    }
}

impl Read for Pipe {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64 {
            match self.chunks.recv_timeout(CANCEL_INTERVAL) {
                Ok(chunk) => self.chunk = Cursor::new(chunk?),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) if self.budget.is_cancelled() => {
                    return Err(Stopped::Cancelled.into());
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        self.chunk.read(bytes)
    }
}
