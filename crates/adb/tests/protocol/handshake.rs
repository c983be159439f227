use std::cell::Cell;

use futures::join;
use tapwire_adb::{ANSWER_LIMIT, Connection, ErrorKind, Result, TokioRuntime};
use tokio::time::{Instant, timeout};

use crate::{
    keys::{assert_signs, key, modulus},
    peer::{HOUR, Peer, run},
};

/// Connects while `phone` answers the host's `CNXN`. Also counts the calls about the dialog.
async fn connect(phone: impl AsyncFnOnce(&mut Peer)) -> (Result<Connection>, u32, Peer) {
    let (mut peer, link) = Peer::new();
    let (key, dialogs) = (key(), Cell::new(0));
    let on_dialog = || dialogs.set(dialogs.get() + 1);
    let opening = Connection::open(link, Some(&key), TokioRuntime::shared(), &on_dialog);
    let (result, ()) = join!(opening, async {
        let hello = peer.expect("CNXN").await;
        assert_eq!((hello.arg0, hello.arg1), (0x0100_0001, 1 << 20));
        assert_eq!(hello.payload, b"host::features=shell_v2,cmd,stat_v2");
        phone(&mut peer).await;
    });
    (result, dialogs.get(), peer)
}

async fn challenge(peer: &mut Peer, token: &[u8; 20], expected_type: u32) -> Vec<u8> {
    peer.send("AUTH", 1, 0, token);
    let answer = peer.expect("AUTH").await;
    assert_eq!(answer.arg0, expected_type);
    answer.payload
}

#[test]
fn a_known_key_connects_with_no_dialog() {
    let (result, dialogs, _) = run(connect(async |peer| {
        challenge(peer, &[1; 20], 2).await;
        peer.welcome();
    }));
    assert_eq!((result.err(), dialogs), (None, 0));
}

#[test]
fn a_new_key_is_offered_and_the_dialog_may_take_hours() {
    let (result, dialogs, _) = run(connect(async |peer| {
        let token = b"\0twenty bytes \xff long";
        let signature = challenge(peer, token, 2).await;
        let n = modulus(&challenge(peer, &[2; 20], 3).await);
        assert_signs(&signature, token, &n);
        peer.expect_silence().await;
        // A phone that was still starting up asks again.
        assert_signs(&challenge(peer, &[3; 20], 2).await, &[3; 20], &n);
        challenge(peer, &[4; 20], 3).await;
        peer.expect_silence().await;
        peer.welcome();
    }));
    assert_eq!((result.err(), dialogs), (None, 1));
}

#[test]
fn a_silent_phone_is_given_up_and_released() {
    run(async {
        for tokens in [0, 1] {
            let start = Instant::now();
            let (result, _, mut peer) = connect(async |peer| {
                for _ in 0..tokens {
                    challenge(peer, &[1; 20], 2).await;
                }
            })
            .await;
            assert_eq!(result.err().unwrap().kind, ErrorKind::NoAnswer);
            assert_eq!(start.elapsed(), ANSWER_LIMIT);
            assert_eq!(peer.from_host.recv().await, None);
        }
    });
}

#[test]
fn each_bad_answer_has_its_cause() {
    let answers: [(_, _, _, &[u8], _); 5] = [
        ("STLS", 0x0100_0000, 0, b"", ErrorKind::NeedsTls),
        ("CNXN", 0x0100_0001, 1 << 20, b"recovery::features=cmd", ErrorKind::NotBooted),
        ("CNXN", 0x0100_0001, 0, b"device::", ErrorKind::Protocol),
        ("AUTH", 1, 0, b"short", ErrorKind::Protocol),
        ("HTTP", 0, 0, b"", ErrorKind::Protocol),
    ];
    for (command, arg0, arg1, payload, kind) in answers {
        let (result, ..) = run(connect(async |peer| peer.send(command, arg0, arg1, payload)));
        assert_eq!(result.err().unwrap().kind, kind);
    }
    let (result, ..) = run(connect(async |p| (0..20).for_each(|_| p.send("AUTH", 1, 0, &[0; 20]))));
    assert_eq!(result.err().unwrap().kind, ErrorKind::Unauthorized);
}

#[test]
fn leftovers_of_an_earlier_connection_are_skipped() {
    run(async {
        let (result, _, mut peer) = connect(async |peer| {
            peer.send("WRTE", 9, 1, b"old");
            peer.send("CLSE", 9, 1, b"");
            peer.welcome();
            peer.welcome();
        })
        .await;
        let connection = result.unwrap();
        let (mut stream, id) = peer.stream(&connection, 10).await;
        peer.send("WRTE", 10, id, b"new");
        assert_eq!(stream.read().await.unwrap().unwrap(), b"new");
        // Now it can only mean that the phone has forgotten the stream.
        peer.welcome();
        assert_eq!(stream.read().await.unwrap_err().kind, ErrorKind::Disconnected);
    });
}

#[test]
fn giving_up_at_the_dialog_releases_the_link() {
    run(async {
        let ((mut peer, link), key) = (Peer::new(), key());
        (0..2).for_each(|_| peer.send("AUTH", 1, 0, &[0; 20]));
        let opening = Connection::open(link, Some(&key), TokioRuntime::shared(), &|| {});
        assert!(timeout(HOUR, opening).await.is_err());
        for command in ["CNXN", "AUTH", "AUTH"] {
            peer.expect(command).await;
        }
        assert_eq!(peer.from_host.recv().await, None);
    });
}
