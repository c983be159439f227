//! `screencap`.

use futures::future::pending;

use super::{Call, dumpsys::displays};
use crate::Protected;

const SEVERAL_DISPLAYS: &str = "[Warning] Multiple displays were found, but no display id was \
    specified! Defaulting to the first display found, however this default is not guaranteed to be \
    consistent across captures. A display id should be specified.\n\
    A display ID can be specified with the [-d display-id] option.\n\
    See \"dumpsys SurfaceFlinger --display-id\" for valid display IDs.";

pub(super) async fn run(call: Call<'_>) -> u8 {
    let config = call.machine.config();
    let stalls = call.machine.phone().config.faults.screencap_stalls.strikes();
    if stalls {
        return pending().await;
    }
    let displays = displays(&config);
    if displays.len() > 1 && !call.has("-d") {
        call.io.stderr.line(SEVERAL_DISPLAYS);
    }
    let wanted =
        |(id, _): &&(u64, bool)| call.value("-d").is_none_or(|wanted| wanted == id.to_string());
    let Some(&(_, in_use)) = displays.iter().find(wanted) else {
        return call.complain(1, "Failed to take screenshot. Status: -2\nCapturing failed.");
    };
    let path = call.operands(&["-d"]).first().copied();
    let output = match path.map(|path| (path, call.io.create(call.machine, path, false))) {
        None => call.io.stdout.clone(),
        Some((_, Ok(file))) => file,
        Some((path, Err(why))) => {
            return call.complain(1, format!("Error opening file: {path} ({why})"));
        }
    };
    if config.faults.protected == Some(Protected::Empty) {
        call.machine.sleep(config.delays.capture).await;
        return 1;
    }
    // The picture is as old as the command: the screen may move on while it is encoded and sent.
    let started = call.machine.now();
    let mut image =
        call.machine.phone().capture(started, !in_use || config.faults.protected.is_some());
    let mut takes = config.delays.capture;
    if call.has("-p") || path.is_some_and(|path| path.ends_with(".png")) {
        image = call.machine.phone().camera.png(&image);
        takes += config.delays.png;
    }
    call.machine.sleep((started + takes).saturating_sub(call.machine.now())).await;
    output.write(image);
    0
}
