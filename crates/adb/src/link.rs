//! What carries whole messages to and from a phone.

use futures::future::LocalBoxFuture;
use tokio::sync::{
    Mutex,
    mpsc::{UnboundedReceiver, UnboundedSender},
};

use crate::{Error, Packet, Result, packet::Decoder};

/// A way to a phone's adbd. A [`Connection`](crate::Connection) makes one call of each kind at a
/// time, and abandons one only when it is done with the link.
pub trait Link {
    /// The next message from the phone.
    fn receive(&self) -> LocalBoxFuture<'_, Result<Packet>>;
    /// Sends one message.
    fn send<'a>(&'a self, packet: &'a Packet) -> LocalBoxFuture<'a, Result<()>>;
}

/// Messages over plain chunks of bytes, cut anywhere. A closed channel is an unplug.
pub struct ChannelLink {
    to_phone: UnboundedSender<Vec<u8>>,
    from_phone: Mutex<(UnboundedReceiver<Vec<u8>>, Decoder)>,
}

impl ChannelLink {
    /// A link over two channels.
    pub fn new(to_phone: UnboundedSender<Vec<u8>>, from_phone: UnboundedReceiver<Vec<u8>>) -> Self {
        Self { to_phone, from_phone: Mutex::new((from_phone, Decoder::default())) }
    }
}

impl Link for ChannelLink {
    fn receive(&self) -> LocalBoxFuture<'_, Result<Packet>> {
        Box::pin(async {
            let (chunks, decoder) = &mut *self.from_phone.lock().await;
            loop {
                if let Some(packet) = decoder.next_packet()? {
                    return Ok(packet);
                }
                decoder.push(&chunks.recv().await.ok_or_else(Error::unplugged)?);
            }
        })
    }

    fn send<'a>(&'a self, packet: &'a Packet) -> LocalBoxFuture<'a, Result<()>> {
        Box::pin(async { self.to_phone.send(packet.to_bytes()).map_err(|_| Error::unplugged()) })
    }
}
