//! The phone's side of an ADB link: the handshake, and a task for each stream.

mod process;
mod stream;
mod sync;

use std::{cell::RefCell, collections::HashMap, pin::pin, rc::Rc};

use futures::{
    FutureExt,
    future::{RemoteHandle, select},
};
use tapwire_adb::{
    ChannelLink, Connection, Runtime,
    packet::{Command, Decoder, MAX_PAYLOAD, Packet},
};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::{Phone, commands::MODEL, shell::Machine};
use process::Launch;
use stream::{Cable, Remote};

/// Serves one ADB link, as plain byte chunks, until either side ends it or the phone is unplugged.
pub async fn serve(
    phone: Rc<RefCell<Phone>>,
    runtime: Rc<dyn Runtime>,
    mut from_host: UnboundedReceiver<Vec<u8>>,
    to_host: UnboundedSender<Vec<u8>>,
) {
    let unplugged = phone.borrow_mut().plug_in();
    let machine = Machine { phone, runtime };
    let cable = Rc::new(Cable::new(machine.clone(), &to_host));
    let mut daemon =
        Daemon { machine, cable, max_payload: None, streams: HashMap::new(), last_id: 0 };
    let work = async {
        let mut decoder = Decoder::default();
        while let Some(bytes) = from_host.recv().await {
            decoder.push(&bytes);
            while let Some(packet) = decoder.next_packet().transpose() {
                // adbd drops a link that it cannot follow.
                let Ok(packet) = packet else { return };
                daemon.handle(packet);
            }
        }
    };
    select(unplugged, select(pin!(to_host.closed()), pin!(work))).await;
}

/// Plugs the phone in and connects to it. It asks for no key.
pub async fn connect(
    phone: Rc<RefCell<Phone>>,
    runtime: Rc<dyn Runtime>,
) -> tapwire_adb::Result<Connection> {
    let (to_phone, from_host) = unbounded_channel();
    let (to_host, from_phone) = unbounded_channel();
    runtime.spawn(Box::pin(serve(phone, runtime.clone(), from_host, to_host)));
    Connection::open(Rc::new(ChannelLink::new(to_phone, from_phone)), None, runtime, &|| ()).await
}

struct Daemon {
    machine: Machine,
    cable: Rc<Cable>,
    /// Agreed in the handshake.
    max_payload: Option<usize>,
    /// Dropping a task's handle kills its command.
    streams: HashMap<u32, (Remote, RemoteHandle<()>)>,
    last_id: u32,
}

impl Daemon {
    fn handle(&mut self, packet: Packet) {
        let remote = self.streams.get(&packet.arg1).map(|(remote, _)| remote);
        match (packet.command, remote) {
            (Command::Connect, _) => self.greet(&packet),
            (Command::Open, _) => self.open(&packet),
            (Command::Okay, Some(remote)) => remote.acknowledged(),
            (Command::Write, Some(remote)) => remote.received(packet.payload),
            (Command::Close, Some(remote)) => {
                if !remote.has_ended() {
                    self.cable.send(&Packet::new(Command::Close, packet.arg1, packet.arg0, []));
                }
                self.streams.remove(&packet.arg1);
            }
            _ => {}
        }
    }

    fn greet(&mut self, hello: &Packet) {
        self.streams.clear();
        let api = self.machine.config().api;
        let (version, most) =
            if api >= 28 { (0x0100_0001, MAX_PAYLOAD) } else { (0x0100_0000, 256 << 10) };
        let max_payload = most.min(hello.arg1.max(1) as usize);
        self.max_payload = Some(max_payload);
        let banner = format!(
            "device::ro.product.name=demo;ro.product.model={MODEL};ro.product.device=demo;\
             features=shell_v2,cmd"
        );
        self.cable.send(&Packet::new(
            Command::Connect,
            hello.arg0.min(version),
            max_payload as u32,
            banner,
        ));
    }

    fn open(&mut self, request: &Packet) {
        let (Some(max_payload), host_id @ 1..) = (self.max_payload, request.arg0) else { return };
        let service = String::from_utf8_lossy(&request.payload);
        let service = match service.split_once('\0') {
            Some((service, _)) => service,
            // Android 8 and older overwrite the last byte with the NUL that they expect.
            None if self.machine.config().api < 28 => service.strip_suffix(|_| true).unwrap_or(""),
            None => &service,
        };
        self.last_id = self.last_id.checked_add(1).unwrap_or(1);
        let id = self.last_id;
        let (remote, reader, writer) = stream::open(&self.cable, id, host_id, max_payload);
        let machine = self.machine.clone();
        let work = match Launch::parse(service) {
            Some(launch) => process::run(machine, launch, reader, writer).boxed_local(),
            None if service == "sync:" => sync::run(machine, reader, writer).boxed_local(),
            None => return self.cable.send(&Packet::new(Command::Close, 0, host_id, [])),
        };
        self.cable.send(&Packet::new(Command::Okay, id, host_id, []));
        let (task, handle) = work.remote_handle();
        self.machine.runtime.spawn(Box::pin(task));
        self.streams.retain(|_, (remote, _)| !remote.has_ended());
        self.streams.insert(id, (remote, handle));
    }
}
