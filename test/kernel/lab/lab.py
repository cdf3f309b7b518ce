"""A node, its pods and the rest of the world, as network namespaces that end with this process.

It reads one JSON request on each line and writes one reply. lab.ts has the layout and the requests.
It creates every namespace that it uses, so nothing outside can see or be changed by it.
"""
import ctypes
import errno
import json
import os
import resource
import selectors
import socket
import struct
import subprocess
import sys
import time
from collections import Counter

CLONE_NEWNET = 0x40000000
IPPROTO_SCTP = 132
SCTP_INIT, SCTP_INIT_ACK = 1, 2
libc = ctypes.CDLL(None, use_errno=True)
selector = selectors.DefaultSelector()
namespaces = {}
namespace_of = {}
raw_sockets = {}
probes_sent = Counter()
# Open connections by name, and the probes of the current request by protocol, source address and port.
flows = {}
pending = {}


def checked(result):
    if result != 0:
        raise OSError(ctypes.get_errno(), 'cannot create or enter a network namespace')


def enter(name):
    checked(libc.setns(namespaces[name], CLONE_NEWNET))


def run(where, script, input=''):
    enter(where)
    paths = {f'NS_{name}': f'/proc/{os.getpid()}/fd/{fd}' for name, fd in namespaces.items()}
    done = subprocess.run(['sh', '-ec', script], input=input.encode(), capture_output=True, env={**os.environ, **paths})
    return {'status': done.returncode, 'stdout': done.stdout.decode(), 'stderr': done.stderr.decode(errors='replace')}


def create(names):
    for name in names:
        checked(libc.unshare(CLONE_NEWNET))
        namespaces[name] = os.open('/proc/self/ns/net', os.O_RDONLY)


def open_socket(address, kind, protocol=0, port=0):
    enter(namespace_of[address])
    opened = socket.socket(socket.AF_INET6 if ':' in address else socket.AF_INET, kind, protocol)
    opened.setblocking(False)
    if kind == socket.SOCK_STREAM:
        # Closing sends a reset, so that no socket is left to send anything later.
        opened.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack('ii', 1, 0))
    opened.bind((address, port))
    return opened


def watch(watched, handle, events=selectors.EVENT_READ):
    selector.register(watched, events, handle)


def close(watched):
    selector.unregister(watched)
    watched.close()


def record(protocol, source, outcome):
    probe = pending.get((protocol, *source[:2]))
    if probe and probe['outcome'] != 'answered':
        probe['outcome'] = outcome


def listen(addresses, ports):
    """Each address echoes TCP and UDP on each port, and answers an SCTP INIT on any."""
    namespace_of.update(addresses)
    for address in addresses:
        for port in ports:
            listener = open_socket(address, socket.SOCK_STREAM, port=port)
            listener.listen(1024)
            watch(listener, accept_tcp)
            watch(open_socket(address, socket.SOCK_DGRAM, port=port), echo_udp)
        icmp = socket.IPPROTO_ICMPV6 if ':' in address else socket.IPPROTO_ICMP
        for name, number, handle in [('SCTP', IPPROTO_SCTP, receive_sctp), ('ICMP', icmp, receive_icmp)]:
            raw_sockets[name, address] = open_socket(address, socket.SOCK_RAW, number)
            watch(raw_sockets[name, address], handle)


def accept_tcp(listener):
    connection, source = listener.accept()
    connection.setblocking(False)
    record('TCP', source, 'arrived')
    watch(connection, echo_tcp)


def echo_tcp(connection):
    try:
        if connection.send(connection.recv(64)) == 0:
            close(connection)
    except OSError:
        close(connection)


def echo_udp(server):
    data, source = server.recvfrom(64)
    record('UDP', source, 'arrived')
    send_to(server, data, source)


def send_to(sender, data, destination):
    """A packet that the sender's own namespace drops gives EPERM. It counts as lost, like any other."""
    try:
        sender.sendto(data, destination)
    except PermissionError:
        pass


def crc_of_byte(value):
    for _ in range(8):
        value = (value >> 1) ^ (0x82F63B78 if value & 1 else 0)
    return value


CRC32C = [crc_of_byte(value) for value in range(256)]


def sctp_packet(source_port, port, tag, chunk_type):
    """An INIT or INIT ACK with its checksum, without which conntrack would not follow it."""
    header = struct.pack('!HHI', source_port, port, tag)
    chunk = struct.pack('!BBHIIHHI', chunk_type, 0, 20, 1, 65535, 1, 1, 1)
    crc = 0xFFFFFFFF
    for byte in header + bytes(4) + chunk:
        crc = CRC32C[(crc ^ byte) & 255] ^ (crc >> 8)
    return header + struct.pack('<I', crc ^ 0xFFFFFFFF) + chunk


def receive_raw(raw):
    """A raw IPv4 socket also gives the IP header."""
    data, sender = raw.recvfrom(256)
    return data[(data[0] & 15) * 4:] if raw.family == socket.AF_INET else data, sender[0]


def receive_sctp(raw):
    data, sender = receive_raw(raw)
    source_port, port = struct.unpack('!HH', data[:4])
    if data[12] == SCTP_INIT:
        record('SCTP', (sender, source_port), 'arrived')
        send_to(raw, sctp_packet(port, source_port, 1, SCTP_INIT_ACK), (sender, 0))
    elif data[12] == SCTP_INIT_ACK:
        record('SCTP', (raw.getsockname()[0], port), 'answered')


def echo_request(address, identifier):
    """The kernel fills in the checksum for IPv6."""
    if ':' in address:
        return struct.pack('!BBHHH', 128, 0, 0, identifier, 0)
    return struct.pack('!BBHHH', 8, 0, ~((0x0800 + identifier) % 0xFFFF) & 0xFFFF, identifier, 0)


def receive_icmp(raw):
    data, sender = receive_raw(raw)
    kind, _, _, identifier = struct.unpack('!BBHH', data[:6])
    if kind in (8, 128):
        record('ICMP', (sender, identifier), 'arrived')
    elif kind in (0, 129):
        record('ICMP', (raw.getsockname()[0], identifier), 'answered')


def send_on(client):
    try:
        client.send(b'?')
    except OSError:
        pass


def on_connected(client):
    selector.modify(client, selectors.EVENT_READ, on_reply)
    send_on(client)


def on_reply(client):
    try:
        if client.recv(64):
            record('TCP' if client.type == socket.SOCK_STREAM else 'UDP', client.getsockname(), 'answered')
    except OSError:
        pass


def start(probe):
    """Sends a probe from a source port that conntrack has not seen, or over the open connection `flow`."""
    protocol, source, to, port = probe['protocol'], probe['from'], probe['to'], probe['port']
    probe['outcome'] = 'lost'
    if probe.get('flow') in flows:
        pending[protocol, source, flows[probe['flow']].getsockname()[1]] = probe
        return send_on(flows[probe['flow']])
    probes_sent[protocol, source] += 1
    source_port = 1024 + probes_sent[protocol, source] % 60000
    pending[protocol, source, source_port] = probe
    if protocol in ('SCTP', 'ICMP'):
        packet = sctp_packet(source_port, port, 0, SCTP_INIT) if protocol == 'SCTP' else echo_request(to, source_port)
        return send_to(raw_sockets[protocol, source], packet, (to, 0))
    client = open_socket(source, socket.SOCK_STREAM if protocol == 'TCP' else socket.SOCK_DGRAM, port=source_port)
    failure = client.connect_ex((to, port))
    if failure not in (0, errno.EINPROGRESS):
        raise OSError(failure, f'cannot connect {source} to {to}')
    if protocol == 'TCP':
        watch(client, on_connected, selectors.EVENT_WRITE)
    else:
        watch(client, on_reply)
        send_on(client)
    if 'flow' in probe:
        flows[probe['flow']] = client
    else:
        probe['client'] = client


def serve(timeout):
    """Handles packets until none has come for `timeout` seconds."""
    while ready := selector.select(timeout):
        for key, _ in ready:
            key.data(key.fileobj)


def send(probes, patience):
    """Waits up to `patience` seconds for the probes that should be answered, and 10 ms more for any others."""
    for index, probe in enumerate(probes):
        start(probe)
        if index % 32 == 31:
            serve(0)
    deadline = time.monotonic() + patience
    serve(0.01)
    while time.monotonic() < deadline and any(p['allowed'] and p['outcome'] != 'answered' for p in probes):
        serve(0.01)
    pending.clear()
    for probe in probes:
        if 'client' in probe:
            close(probe['client'])
    return [probe['outcome'] for probe in probes]


resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
REQUESTS = {'create': create, 'run': run, 'listen': listen, 'send': send}
for line in sys.stdin:
    name, arguments = json.loads(line)
    print(json.dumps(REQUESTS[name](**arguments)), flush=True)
