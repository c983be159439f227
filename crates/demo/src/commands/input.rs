//! `input`: touches, keys and text.

use std::time::Duration;

use super::Call;
use crate::{Input, keys};

const SOURCES: [&str; 4] = ["touchscreen", "keyboard", "mouse", "touchpad"];
const LONGEST_SWIPE_MS: f32 = 600_000.0;

pub(super) async fn run(call: Call<'_>) -> u8 {
    let config = call.machine.config();
    let own_vm = config.api <= 30;
    let start = config.delays.input + if own_vm { config.delays.input_vm } else { Duration::ZERO };
    call.machine.sleep(start).await;
    let throw = |exception: &str| {
        let (code, intro) = match own_vm {
            true => (1, String::new()),
            false => (
                255,
                format!(
                    "\nException occurred while executing '{}':\n",
                    call.args.first().unwrap_or(&"")
                ),
            ),
        };
        call.complain(
            code,
            format!(
                "{intro}java.lang.{exception}\n\tat android.os.Binder.execTransact(Binder.java)"
            ),
        )
    };
    let args = match call.args {
        [source, args @ ..] if SOURCES.contains(source) => args,
        args => args,
    };
    let (name, args) = args.split_first().unwrap_or((&"", &[]));
    let inputs = match (*name, args) {
        ("text", [text, ..]) if !text.chars().all(|c| matches!(c, ' '..='~' | '\n' | '\t')) => {
            return throw("NullPointerException: Attempt to get length of null array");
        }
        ("text", [text, ..]) => Some(vec![Input::Text(text.replace("%s", " "))]),
        ("tap" | "swipe", _) => touch(name, args).map(|input| vec![input]),
        ("keyevent", [_, ..]) => {
            let names = args.iter().filter(|arg| !arg.starts_with("--"));
            Some(names.map(|name| Input::Key(keys::code(name))).collect())
        }
        ("keycombination", [_, _, ..]) if config.api >= 31 => {
            Some(vec![Input::Combination(args.iter().map(|name| keys::code(name)).collect())])
        }
        ("text" | "keyevent", _) => None,
        _ if own_vm => return call.complain(1, format!("Error: Unknown command: {name}")),
        _ => return call.say(format!("Unknown command: {name}")),
    };
    let Some(inputs) = inputs else {
        return throw(&format!("IllegalArgumentException: Invalid arguments for command: {name}"));
    };
    if config.faults.input_blocked {
        return throw(if config.api >= 33 {
            "SecurityException: Injecting input events requires the caller (or the source of the \
             instrumentation, if any) to have the INJECT_EVENTS permission."
        } else {
            "SecurityException: Injecting to another application requires INJECT_EVENTS permission"
        });
    }
    for input in inputs.into_iter().filter(|_| !config.faults.input_dropped) {
        if let Input::Swipe { ms, .. } | Input::LongPress { ms, .. } = input {
            call.machine.sleep(Duration::from_millis(ms.into())).await;
        }
        call.machine.phone().input(call.machine.now(), input);
    }
    0
}

fn touch(name: &str, args: &[&str]) -> Option<Input> {
    let numbers: Vec<f32> = args.iter().map(|arg| arg.parse().ok()).collect::<Option<_>>()?;
    match (name, &numbers[..]) {
        ("tap", &[x, y]) => Some(Input::Tap { x: x as i32, y: y as i32 }),
        ("swipe", &[x, y, to_x, to_y, ref ms @ ..]) => {
            let ms =
                ms.first().filter(|ms| **ms >= 0.0).map_or(300.0, |ms| ms.min(LONGEST_SWIPE_MS))
                    as u32;
            let (from, to) = ((x as i32, y as i32), (to_x as i32, to_y as i32));
            Some(if from == to {
                Input::LongPress { x: from.0, y: from.1, ms }
            } else {
                Input::Swipe { from, to, ms }
            })
        }
        _ => None,
    }
}
