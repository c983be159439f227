//! How far a connection has come.

use tapwire_driver::Problem;

/// The state of a phone's connection.
#[derive(Debug, Clone, PartialEq)]
pub enum Status {
    /// Opening the link, or learning what phone it is.
    Connecting,
    /// The phone is asking its user whether to allow USB debugging.
    WaitingForAllow,
    /// It can be used.
    Ready,
    /// It could not be reached, or was lost.
    Failed(Problem),
}
