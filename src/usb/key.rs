//! This browser's ADB key: made once by WebCrypto, off the main thread, and kept.

use std::cell::RefCell;

use base64::{Engine, prelude::BASE64_STANDARD};
use js_sys::{JSON, Promise, Reflect, Uint8Array};
use leptos::prelude::window;
use tapwire_adb::{Error, ErrorKind, Key, Result};
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use wasm_bindgen_futures::future_to_promise;
use web_sys::{CryptoKeyPair, Storage};

/// The entry in localStorage, PKCS#8 in base64, and the Web Lock that guards its making.
const NAME: &str = "tapwire.adb-key.v1";
const ALGORITHM: &str = r#"{"name": "RSASSA-PKCS1-v1_5", "modulusLength": 2048, "hash": "SHA-1"}"#;
const EXPONENT: [u8; 3] = [1, 0, 1];

thread_local! {
    /// Where the browser keeps nothing, the key still lasts as long as the page.
    static UNSTORED: RefCell<Option<Key>> = const { RefCell::new(None) };
}

/// The key, made on first use. A damaged entry is replaced: no phone could know it.
pub async fn get() -> Result<Key> {
    if let Some(key) = kept() {
        return Ok(key);
    }
    let one_tab_at_a_time = Closure::once_into_js(|_lock: JsValue| -> Promise {
        future_to_promise(async { make().await.map(|()| JsValue::UNDEFINED) })
    });
    let locked = window().navigator().locks().request(NAME, one_tab_at_a_time.unchecked_ref());
    // A browser that blocks storage refuses the lock too, and then no other tab can interfere.
    let made = match locked.await {
        Ok(_) => Ok(()),
        Err(_) => make().await,
    };
    kept().ok_or_else(|| {
        let cause = made.err().map_or_else(String::new, |thrown| format!(" ({thrown:?})"));
        Error::new(ErrorKind::BadKey, format!("The browser could not make an ADB key{cause}."))
    })
}

async fn make() -> Result<(), JsValue> {
    if kept().is_some() {
        return Ok(());
    }
    let der = generate().await?;
    // Another tab's entry can reach this one later than its lock did.
    if kept().is_none() {
        let text = BASE64_STANDARD.encode(&der);
        if storage().is_none_or(|storage| storage.set_item(NAME, &text).is_err()) {
            UNSTORED.set(Key::from_pkcs8(&der).ok());
        }
    }
    Ok(())
}

async fn generate() -> Result<Vec<u8>, JsValue> {
    let crypto = window().crypto()?.subtle();
    let algorithm = JSON::parse(ALGORITHM)?;
    Reflect::set(&algorithm, &"publicExponent".into(), &Uint8Array::from(&EXPONENT[..]))?;
    let usages = JSON::parse(r#"["sign"]"#)?;
    let pair = crypto.generate_key_with_object(algorithm.unchecked_ref(), true, &usages)?.await?;
    let private = pair.unchecked_into::<CryptoKeyPair>().get_private_key();
    Ok(Uint8Array::new(&crypto.export_key("pkcs8", &private)?.await?).to_vec())
}

fn kept() -> Option<Key> {
    let stored = || {
        let text = storage()?.get_item(NAME).ok()??;
        Key::from_pkcs8(&BASE64_STANDARD.decode(text).ok()?).ok()
    };
    UNSTORED.with_borrow(Clone::clone).or_else(stored)
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}
