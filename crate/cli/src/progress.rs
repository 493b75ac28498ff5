//! A spinner for long work, on a terminal only.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::IsTerminal;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// `work` must not print.
pub fn during<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    if std::io::stderr().is_terminal() { with_spinner(message, |_| work()) } else { work() }
}

/// For work that updates the message.
pub fn with_spinner<T>(message: &'static str, work: impl FnOnce(&ProgressBar) -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} {wide_msg} {elapsed}").expect("the template is valid");
    let bar = &ProgressBar::hidden().with_style(style).with_message(message);
    std::thread::scope(|scope| {
        let (_working, done) = mpsc::channel();
        // If no thread can start, the work goes on with no spinner.
        _ = std::thread::Builder::new().spawn_scoped(scope, move || spin(bar, &done));
        work(bar)
    })
}

fn spin(bar: &ProgressBar, done: &Receiver<()>) {
    let outlasts = |wait| done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !outlasts(PATIENCE) {
        return;
    }
    bar.set_draw_target(ProgressDrawTarget::stderr());
    bar.tick();
    while outlasts(TICK) {
        bar.tick();
    }
    bar.finish_and_clear();
}
