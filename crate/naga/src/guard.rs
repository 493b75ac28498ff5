//! Turns a panic or a hang in naga into a failure.

use crate::compile;
use crate::failure::Result;
use crate::prepare::Prepared;
use std::{sync::atomic::AtomicUsize, time::Duration};

/// wasm has neither threads nor unwinding. There the page catches the trap, keeps the time, and restarts the worker.
#[cfg(target_family = "wasm")]
pub(crate) fn judge(prepared: &std::sync::Arc<Prepared>, _limit: Duration) -> Result<Vec<String>> {
    compile::judge(prepared, &AtomicUsize::new(0))
}

#[cfg(not(target_family = "wasm"))]
pub(crate) use threaded::judge;

#[cfg(not(target_family = "wasm"))]
mod threaded {
    use super::*;
    use crate::failure::Failure;
    use std::sync::atomic::Ordering::Relaxed;
    use std::sync::mpsc::{RecvTimeoutError, channel};
    use std::sync::{Arc, Once};
    use std::{panic, thread};

    const THREAD: &str = "spvld-naga";
    /// naga recurses with large frames. Only the pages that it touches are ever mapped.
    const STACK_BYTES: usize = 128 << 20;

    pub(crate) fn judge(prepared: &Arc<Prepared>, limit: Duration) -> Result<Vec<String>> {
        let words_read = Arc::new(AtomicUsize::new(0));
        let (copy, progress) = (Arc::clone(prepared), Arc::clone(&words_read));
        let outcome = guarded(limit, move || compile::judge(&copy, &progress));
        outcome
            .unwrap_or_else(|reason| Err(Failure::unsupported(reason, prepared.origin_after(words_read.load(Relaxed)))))
    }

    /// A thread cannot be stopped, so one that overruns is left to end with the process.
    fn guarded<T: Send + 'static>(
        limit: Duration,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> std::result::Result<T, String> {
        silence_panics();
        let (sender, receiver) = channel();
        let builder = thread::Builder::new().name(THREAD.into()).stack_size(STACK_BYTES);
        let worker = builder
            .spawn(move || drop(sender.send(job())))
            .map_err(|error| format!("naga could not start: {error}"))?;
        receiver.recv_timeout(limit).map_err(|error| match error {
            RecvTimeoutError::Timeout => format!("naga did not finish in {:.0} s", limit.as_secs_f32().ceil()),
            RecvTimeoutError::Disconnected => {
                let payload = worker.join().err();
                let text = payload.as_ref().and_then(|it| {
                    it.downcast_ref::<String>().map(String::as_str).or(it.downcast_ref::<&str>().copied())
                });
                format!("naga panicked: {}", text.unwrap_or("no message"))
            }
        })
    }

    /// Only those on naga's threads, which the verdict reports.
    fn silence_panics() {
        static ONCE: Once = Once::new();
        ONCE.call_once(|| {
            let others = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                if thread::current().name() != Some(THREAD) {
                    others(info);
                }
            }));
        });
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn a_panic_becomes_a_reason() {
            let outcome = guarded::<()>(Duration::from_secs(60), || panic!("index {} is out", 3));
            assert_eq!(outcome, Err("naga panicked: index 3 is out".into()));
        }

        #[test]
        fn a_hang_becomes_a_reason() {
            let (_held, never) = channel::<()>();
            let outcome = guarded(Duration::ZERO, move || never.recv().is_ok());
            assert_eq!(outcome, Err("naga did not finish in 0 s".into()));
        }
    }
}
