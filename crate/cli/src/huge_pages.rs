//! When the allocator may have huge pages.
//!
//! They spare the kernel most of its page faults, but one that stays half empty still counts as memory. So they are
//! only used in the middle of reading many megabytes, where what follows fills them.

use std::sync::Mutex;

/// The bytes of input at either end that are read without huge pages.
const MARGIN: usize = 6 << 20;

/// A refusal only costs time or memory.
#[cfg(target_os = "linux")]
pub fn allow(is_allowed: bool) {
    _ = rustix::thread::disable_transparent_huge_pages(!is_allowed);
}

#[cfg(not(target_os = "linux"))]
pub fn allow(_: bool) {}

/// Follows the reading of a list of files, by any number of threads.
pub struct Window(Mutex<Progress>);

#[derive(Default)]
struct Progress {
    files_left: usize,
    files_read: usize,
    bytes_read: usize,
}

impl Window {
    pub fn over(files: usize) -> Self {
        Self(Mutex::new(Progress { files_left: files, ..Progress::default() }))
    }

    /// One more file has been read.
    pub fn advance(&self, bytes: usize) {
        let Ok(mut progress) = self.0.lock() else { return };
        let was_in_middle = progress.is_in_middle();
        progress.files_left -= 1;
        progress.files_read += 1;
        progress.bytes_read += bytes;
        if progress.is_in_middle() != was_in_middle {
            allow(!was_in_middle);
        }
    }
}

impl Progress {
    /// Takes the files that are left to be as large as those so far.
    fn is_in_middle(&self) -> bool {
        self.bytes_read >= MARGIN && (self.bytes_read / self.files_read).saturating_mul(self.files_left) >= MARGIN
    }
}
