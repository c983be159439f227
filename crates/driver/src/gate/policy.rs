//! What the user has allowed in advance.

use serde::{Deserialize, Serialize};

use crate::{Confirmation, Risk};

/// A standing yes for one kind of action in one app.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allowance {
    /// The app's package.
    pub app: String,
    /// The kind of action.
    pub risk: Risk,
}

/// Which of the gate's questions are answered yes without asking.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    /// All of them.
    pub unrestricted: bool,
    /// These.
    pub allowances: Vec<Allowance>,
}

impl Policy {
    /// Whether `request` needs no asking.
    pub fn allows(&self, request: &Confirmation) -> bool {
        self.unrestricted || request.allowance().is_some_and(|it| self.allowances.contains(&it))
    }
}

impl Confirmation {
    /// The allowance that would cover this, if one can.
    pub fn allowance(&self) -> Option<Allowance> {
        let risk = Some(self.concern.risk).filter(|&risk| risk != Risk::Step)?;
        Some(Allowance { app: self.app.clone()?, risk })
    }
}
