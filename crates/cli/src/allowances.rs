//! Standing allowances: how they are written, and where they are kept.

use serde_json::json;
use tapwire_driver::{Allowance, Problem, Risk, Store};

use crate::{store::FileStore, values};

const KEY: &str = "allowances-v1";

/// Reads `KIND:PACKAGE`.
pub fn parse(text: &str) -> Result<Allowance, &'static str> {
    let form = "expected KIND:PACKAGE, such as send:com.whatsapp; the kinds are pay, delete, \
                send, grant, sign-out, link, flagged and blind";
    let (kind, app) = text.split_once([':', '：']).ok_or(form)?;
    let risk = serde_json::from_value(values::snake(kind).into()).ok();
    let risk = risk.filter(|&risk| risk != Risk::Step).ok_or(form)?;
    Ok(Allowance { risk, app: values::package(app)? })
}

pub fn kind(allowance: &Allowance) -> String {
    json!(allowance.risk).as_str().unwrap_or_default().replace('_', "-")
}

/// What [`parse`] reads.
pub fn name(allowance: &Allowance) -> String {
    format!("{}:{}", kind(allowance), allowance.app)
}

pub fn load(store: &FileStore) -> Result<Vec<Allowance>, Problem> {
    store.json(KEY)
}

pub fn edit<T>(
    store: &FileStore,
    change: impl FnOnce(&mut Vec<Allowance>) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let _lock = store.lock()?;
    let mut allowances = load(store)?;
    let result = change(&mut allowances)?;
    store.put(KEY, &json!(allowances).to_string())?;
    Ok(result)
}

pub fn add(store: &FileStore, new: &[Allowance]) -> Result<(), Problem> {
    edit(store, |allowances| {
        for allowance in new {
            allowances.retain(|old| old != allowance);
            allowances.push(allowance.clone());
        }
        Ok(())
    })
}
