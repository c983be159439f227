//! Whatever arrives, there is no panic and no hang.

use futures::join;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use tapwire_adb::{packet::Decoder, shell, sync};

use crate::{
    peer::{Canned, HOUR, Peer, header, run},
    server::{counted, server},
    services::download,
};

type Message = (&'static str, u32, u32, Vec<u8>);

fn messages() -> impl Strategy<Value = Vec<Message>> {
    let command = select(&["OKAY", "OKAY", "WRTE", "WRTE", "CLSE", "OPEN", "CNXN"][..]);
    vec((command, 0..3u32, 0..4u32, vec(any::<u8>(), 0..30)), 0..12)
}

fn wire(messages: &[Message]) -> Vec<u8> {
    messages
        .iter()
        .flat_map(|(c, a, b, data)| [header(c, *a, *b, data), data.clone()])
        .flatten()
        .collect()
}

/// Pieces of real framing among random bytes, so that parsers get past their first check.
fn near_frames() -> impl Strategy<Value = Vec<u8>> {
    let known: &[&[u8]] = &[b"DATA", b"DONE", b"FAIL", b"STAT", b"\x01", b"\x03", b"\x01\0\0\0"];
    let piece = prop_oneof![3 => select(known).prop_map(Vec::from), 1 => vec(any::<u8>(), 0..6)];
    vec(piece, 0..10).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn messages_survive_any_cutting(messages in messages(), size in 1..90usize) {
        let (bytes, mut decoder, mut again) = (wire(&messages), Decoder::default(), Vec::new());
        for chunk in bytes.chunks(size) {
            decoder.push(chunk);
            while let Some(packet) = decoder.next_packet().unwrap() {
                again.extend(packet.to_bytes());
            }
        }
        prop_assert_eq!(again, bytes);
    }

    #[test]
    fn output_is_complete_only_after_a_close(
        messages in messages(),
        flips in vec(any::<(prop::sample::Index, u8)>(), 0..2),
    ) {
        let mut bytes = wire(&messages);
        for (index, mask) in flips.iter().filter(|_| !messages.is_empty()) {
            *index.get_mut(&mut bytes) ^= mask;
        }
        let closes = bytes.windows(4).any(|word| word == b"CLSE");
        let (exec, shell, ()) = run(async {
            let (peer, host) = Peer::connected().await;
            join!(shell::exec(&host, "a"), shell::run(&host, "b"), async move {
                peer.to_host.send(bytes).unwrap();
                tokio::time::sleep(HOUR).await;
                drop(peer);
            })
        });
        prop_assert!(closes || exec.is_err());
        prop_assert!(shell.is_err());
    }

    #[test]
    fn services_succeed_only_on_their_end_mark(bytes in near_frames(), size in 1..20usize) {
        let has = |mark: &[u8]| bytes.windows(mark.len()).any(|part| part == mark);
        let phone = || Canned::new(&bytes, size);
        prop_assert!(run(shell::run(&phone(), "a")).is_err() || has(b"\x03\x01\0\0\0"));
        prop_assert!(run(download(&phone())).is_err() || has(b"DONE"));
        prop_assert!(run(sync::stat(&phone(), "/a")).is_err() || has(b"STAT"));
    }

    #[test]
    fn any_device_list_is_read(
        list in "(device|offline|model:|transport_id:|[ \t\r\né1]|\\PC){0,30}",
    ) {
        let entries = run(server(&[&counted("OKAY", &list)]).0.devices()).unwrap();
        prop_assert!(entries.iter().all(|e| !e.serial.is_empty() && list.contains(&e.serial)));
    }
}
