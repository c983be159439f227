// A stand-in for `navigator.usb` with one phone, whose cable leads to ADB on a loopback port.
import { connect } from "node:net";

const HEADER_BYTES = 24;

export async function fakeUsb(page, port) {
  const phone = { permitted: false, plugged: true, trusting: true, chooserCancelled: false, failingClaims: 0, choosings: 0 };
  const [services, withheld] = [[], []];
  let socket, transfers;

  const calls = {
    present: () => phone.permitted && phone.plugged,
    choose() {
      phone.choosings++;
      phone.permitted ||= !phone.chooserCancelled;
      return !phone.chooserCancelled;
    },
    claim() {
      if (phone.failingClaims-- > 0) return false;
      socket?.destroy();
      socket = connect(port, "127.0.0.1").setNoDelay();
      transfers = transfersOf(socket);
      return true;
    },
    close: () => void socket?.destroy(),
    read: () => transfers.next().then(({ value }) => value?.toString("base64"), () => undefined),
    write(base64) {
      const bytes = Buffer.from(base64, "base64");
      if (/^(shell|exec)[,:]/.test(bytes)) services.push(String(bytes));
      if (phone.trusting) return void socket.write(bytes);
      // A phone that does not know the key challenges a greeting and a signature, then asks its user.
      withheld.push(bytes);
      if (withheld.length === 2 || withheld.length === 4) socket.push(packet("AUTH", 1, 0, "a token of 20 bytes."));
    },
  };
  await page.exposeFunction("cable", (name, argument) => calls[name](argument));
  await page.addInitScript(install);

  async function setPlugged(plugged) {
    phone.plugged = plugged;
    if (!plugged) calls.close();
    await page.evaluate((type) => navigator.usb.announce(type), plugged ? "connect" : "disconnect");
  }
  return Object.assign(phone, {
    plug: () => setPlugged(true),
    unplug: () => setPlugged(false),
    shell: (line) => shell(port, line),
    /** The user taps Allow: the greeting's header and payload go through at last. */
    allow() {
      phone.trusting = true;
      socket.write(Buffer.concat(withheld.slice(0, 2)));
    },
    /** Every shell line that has reached the phone. */
    services: () => services,
    /** Every input command that has reached the phone. */
    inputs: () => services.flatMap((line) => line.match(/\binput (tap|swipe|keyevent)[\w ]*/g) ?? []),
  });
}

function packet(command, first, second, text) {
  const [code, payload] = [Buffer.from(command).readUInt32LE(), Buffer.from(text)];
  const sum = payload.reduce((total, byte) => total + byte, 0);
  return Buffer.concat([Buffer.from(Uint32Array.of(code, first, second, payload.length, sum, ~code).buffer), payload]);
}

/** Runs a shell line over a link of its own, as if the user had done it on the phone. */
async function shell(port, line) {
  const socket = connect(port, "127.0.0.1");
  socket.write(packet("CNXN", 0x01000001, 4096, "host::"));
  for await (const transfer of transfersOf(socket)) {
    if (String(transfer).startsWith("CNXN")) socket.write(packet("OPEN", 1, 0, `shell:${line}\0`));
    if (String(transfer).startsWith("CLSE")) return;
  }
}

/** As adbd does over USB: a packet's header and its payload are a transfer each. */
async function* transfersOf(socket) {
  let [held, payloadBytes] = [Buffer.alloc(0), 0];
  for await (const chunk of socket) {
    held = Buffer.concat([held, chunk]);
    for (let size; held.length >= (size = payloadBytes || HEADER_BYTES); held = held.subarray(size)) {
      payloadBytes = payloadBytes ? 0 : held.readUInt32LE(12);
      yield held.subarray(0, size);
    }
  }
}

/** Runs in the page. */
function install() {
  const { cable } = window;
  const refuse = (name, message) => Promise.reject(new DOMException(message, name));

  function newDevice() {
    const endpoints = ["in", "out"].map((direction) => ({ direction, endpointNumber: 2, type: "bulk", packetSize: 512 }));
    const alternate = { alternateSetting: 0, interfaceClass: 255, interfaceSubclass: 66, interfaceProtocol: 1, endpoints };
    const adb = { interfaceNumber: 1, alternate, alternates: [alternate], claimed: false };
    const configuration = { configurationValue: 1, interfaces: [adb] };
    return {
      manufacturerName: "Test",
      productName: "Handset",
      serialNumber: "T1",
      configuration,
      configurations: [configuration],
      opened: false,
      async open() {
        this.opened = true;
      },
      async close() {
        this.opened = adb.claimed = false;
        await cable("close");
      },
      async claimInterface() {
        adb.claimed = await cable("claim");
        if (!adb.claimed) await refuse("NetworkError", "Unable to claim interface.");
      },
      async transferIn() {
        const base64 = await cable("read");
        if (!base64) await refuse("NetworkError", "A transfer error has occurred.");
        return { status: "ok", data: new DataView(Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)).buffer) };
      },
      async transferOut(_endpoint, bytes) {
        await cable("write", btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
        return { status: "ok", bytesWritten: bytes.length };
      },
    };
  }

  let device = newDevice();
  const usb = Object.assign(new EventTarget(), {
    getDevices: async () => ((await cable("present")) ? [device] : []),
    requestDevice: async () => ((await cable("choose")) ? device : refuse("NotFoundError", "No device selected.")),
    announce(type) {
      if (type === "connect") device = newDevice();
      usb.dispatchEvent(Object.assign(new Event(type), { device }));
    },
  });
  Object.defineProperty(navigator, "usb", { value: usb });
}
