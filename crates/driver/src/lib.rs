//! One phone: observe, act, wait, and the safety gate.
