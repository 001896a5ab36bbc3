// relay.mjs PORT MILLISECONDS: puts a server on loopback that far away, there and back. Prints its own port.
import net from "node:net";

const [port, roundTrip] = process.argv.slice(2).map(Number);

function carry(from, to) {
  from.on("data", (bytes) => setTimeout(() => to.write(bytes), roundTrip / 2));
  from.on("close", () => setTimeout(() => to.end(), roundTrip / 2));
  from.on("error", () => {});
}

const server = net.createServer({ noDelay: true }, (client) => {
  const store = net.connect({ port, host: "127.0.0.1", noDelay: true });
  client.pause();
  setTimeout(() => client.resume(), roundTrip); // the handshake
  carry(client, store);
  carry(store, client);
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
