//! Holds back Ctrl-C and other signals while ending at once would lose work or leave a temporary file behind.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

#[derive(Default)]
struct Signals {
    /// The next one ends the process at once.
    is_fatal: Arc<AtomicBool>,
    /// The number of the one that is held back, or 0.
    held: Arc<AtomicUsize>,
    shields: AtomicUsize,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals::default();
    for signal in [SIGINT, SIGTERM].into_iter().chain(other_signals()) {
        // These run in order, so the first signal makes a second one fatal.
        flag::register_conditional_default(signal, signals.is_fatal.clone())
            .and_then(|_| flag::register(signal, signals.is_fatal.clone()))
            .and_then(|_| flag::register_usize(signal, signals.held.clone(), signal as usize))
            .expect("these signals may be handled");
    }
    signals
});

/// A closed terminal and a limit on CPU time. A handler would undo `nohup`, so ignored ones are left alone.
#[cfg(target_os = "linux")]
fn other_signals() -> impl Iterator<Item = i32> {
    use signal_hook::consts::{SIGHUP, SIGXCPU};
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()).unwrap_or(u128::MAX);
    [SIGHUP, SIGXCPU].into_iter().filter(move |signal| ignored >> (signal - 1) & 1 == 0)
}

#[cfg(not(target_os = "linux"))]
fn other_signals() -> impl Iterator<Item = i32> {
    std::iter::empty()
}

/// From here on, a write past `ulimit -f` fails like any other, instead of ending the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).expect("this signal may be handled");
}

/// While one lives, a first signal waits. It takes effect when the last is dropped.
pub struct Shield(&'static Signals);

impl Shield {
    pub fn raise() -> Self {
        if SIGNALS.shields.fetch_add(1, SeqCst) == 0 {
            SIGNALS.is_fatal.store(false, SeqCst);
        }
        Self(&SIGNALS)
    }

    pub fn is_hit(&self) -> bool {
        self.0.held.load(SeqCst) != 0
    }

    /// For a signal that only asked for the work so far.
    pub fn absorb(self) {
        self.0.held.store(0, SeqCst);
    }
}

impl Drop for Shield {
    fn drop(&mut self) {
        if self.0.shields.fetch_sub(1, SeqCst) == 1 {
            self.0.is_fatal.store(true, SeqCst);
            if self.is_hit() {
                _ = low_level::emulate_default_handler(self.0.held.load(SeqCst) as i32);
            }
        }
    }
}
