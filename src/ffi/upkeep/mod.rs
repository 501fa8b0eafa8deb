//! Keeping an index current, from the values that an engine's own reader decodes.

mod changes;

mod task;

mod segment_builder;

mod refresh;

mod readers;
