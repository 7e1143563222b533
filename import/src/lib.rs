//! Files to worlds.
