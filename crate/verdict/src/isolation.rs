//! Turns a panic or a hang in naga into a reason.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::{thread, time::Duration};

/// The name of the threads that naga runs on. The verdict reports their panics, so a host's panic hook can skip them.
pub const NAGA_THREAD: &str = "spvld-naga";

/// naga recurses with large frames. Only the pages that it touches are ever mapped.
const STACK_BYTES: usize = 128 << 20;

/// A thread cannot be stopped, so one that overruns is left to end with the process.
///
/// WebAssembly has neither threads nor unwinding. There the host catches the trap, and stops the worker in time.
pub fn isolated<T: Send + 'static>(limit: Duration, job: impl FnOnce() -> T + Send + 'static) -> Result<T, String> {
    if cfg!(target_family = "wasm") {
        return Ok(job());
    }
    let (sender, receiver) = channel();
    let builder = thread::Builder::new().name(NAGA_THREAD.into()).stack_size(STACK_BYTES);
    let worker =
        builder.spawn(move || drop(sender.send(job()))).map_err(|error| format!("naga could not start: {error}"))?;
    receiver.recv_timeout(limit).map_err(|error| match error {
        RecvTimeoutError::Timeout => format!("naga did not finish in {:.0} s", limit.as_secs_f32().ceil()),
        RecvTimeoutError::Disconnected => {
            let payload = worker.join().err();
            let text = payload
                .as_ref()
                .and_then(|it| it.downcast_ref::<String>().map(String::as_str).or(it.downcast_ref::<&str>().copied()));
            format!("naga panicked: {}", text.unwrap_or("no message"))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_reason() {
        let outcome = isolated::<()>(Duration::from_secs(60), || panic!("index {} is out", 3));
        assert_eq!(outcome, Err("naga panicked: index 3 is out".into()));
    }

    #[test]
    fn a_hang_becomes_a_reason() {
        let (_held, never) = channel::<()>();
        let outcome = isolated(Duration::ZERO, move || never.recv().is_ok());
        assert_eq!(outcome, Err("naga did not finish in 0 s".into()));
    }
}
