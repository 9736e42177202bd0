//! Makes one fixture from another.

pub trait Edit {
    /// Like `replace`, but a fixture that would stay as it was fails the test.
    fn edited(&self, old: &str, new: &str) -> String;
}

impl Edit for str {
    #[track_caller]
    fn edited(&self, old: &str, new: &str) -> String {
        assert!(self.contains(old), "{old:?} is not in:\n{self}");
        self.replace(old, new)
    }
}
