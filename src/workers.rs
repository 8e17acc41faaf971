//! The one way to share separate jobs among threads. The threads that share one jump are the engine's own.

use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

/// While one item is slow, the other threads go on for this many items and then wait.
const MAX_WAITING: usize = 1024;

/// Gives `take` the result of `work` on each item, until it fails.
pub fn map<T, U: Send, E>(
    items: impl Iterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) -> U + Sync,
    take: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    map_with(items, threads, || (), |(), item| work(item), take)
}

/// Like `map`, with some equipment that each thread makes for itself.
pub fn map_with<T, U: Send, E, Equipment>(
    items: impl Iterator<Item = T> + Send,
    threads: usize,
    equip: impl Fn() -> Equipment + Sync,
    work: impl Fn(&mut Equipment, T) -> U + Sync,
    mut take: impl FnMut(U) -> Result<(), E>,
) -> Result<(), E> {
    let items = Mutex::new(items.fuse());
    let job = |queue: SyncSender<_>| {
        // An item's place in the queue is taken under the same lock as the item itself.
        let next = || {
            let mut items = items.lock().ok()?;
            let (item, (result, promise)) = (items.next()?, sync_channel(1));
            queue.send(promise).ok().map(|()| (item, result))
        };
        let mut equipment = equip();
        std::iter::from_fn(next).for_each(|(item, result)| _ = result.send(work(&mut equipment, item)));
    };
    share(threads, MAX_WAITING, job, |promise| {
        promise.and_then(|it| it.recv().ok()).map_or(Ok(()), &mut take)
    })
}

/// Runs `job` on each thread, and gives `take` what they send, until it fails. Then sending fails too. Up to `room` messages
/// can wait. After a second without any, `take` gets `None`.
pub fn share<U: Send, E>(
    threads: usize,
    room: usize,
    job: impl Fn(SyncSender<U>) + Sync,
    mut take: impl FnMut(Option<U>) -> Result<(), E>,
) -> Result<(), E> {
    std::thread::scope(|scope| {
        let (sender, messages) = sync_channel(room);
        std::iter::repeat_n(sender, threads).for_each(|sender| _ = scope.spawn(|| job(sender)));
        loop {
            match messages.recv_timeout(Duration::from_secs(1)) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                message => take(message.ok())?,
            }
        }
    })
}
