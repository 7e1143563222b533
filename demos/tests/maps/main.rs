//! `trompe topdown FILE` and `trompe inspect`, as a user runs them.

mod fixture;
mod messages;
mod pictures;
mod playing;
