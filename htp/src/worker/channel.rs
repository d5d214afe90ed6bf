//! Messages over a Unix socket: a count of frames, which may carry a file, then each frame after
//! its length. The first frame is the message, and the others are its blobs.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::protocol::Blobs;

const ONE_FILE: usize = rustix::cmsg_space!(ScmRights(1));

pub struct Received<T> {
    pub message: T,
    pub blobs: Blobs,
    pub file: Option<File>,
}

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    blobs: &[&Vec<u8>],
    file: Option<&File>,
) -> io::Result<()> {
    let message = postcard::to_stdvec(message).map_err(io::Error::other)?;
    let descriptor = file.map(File::as_fd);
    let mut space = [MaybeUninit::uninit(); ONE_FILE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if descriptor.is_some() {
        control.push(SendAncillaryMessage::ScmRights(descriptor.as_slice()));
    }
    let count = (1 + blobs.len()).to_le_bytes();
    let sent = retry_on_intr(|| {
        sendmsg(socket, &[IoSlice::new(&count)], &mut control, SendFlags::NOSIGNAL)
    })?;
    socket.write_all(&count[sent..])?;

    [&message].iter().chain(blobs).try_for_each(|frame| {
        socket.write_all(&frame.len().to_le_bytes())?;
        socket.write_all(frame)
    })
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<Received<T>> {
    let mut space = [MaybeUninit::uninit(); ONE_FILE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut count = [0; 8];
    let read = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut count)], &mut control, RecvFlags::CMSG_CLOEXEC)
    })?;
    socket.read_exact(&mut count[read.bytes..])?;
    let file = control.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next().map(File::from),
        _ => None,
    });

    let message = postcard::from_bytes(&read_frame(socket)?).map_err(invalid)?;
    let blobs = (1..u64::from_le_bytes(count)).map(|_| read_frame(socket));
    Ok(Received { message, blobs: blobs.collect::<io::Result<_>>()?, file })
}

fn read_frame(mut socket: &UnixStream) -> io::Result<Vec<u8>> {
    let mut len = [0; 8];
    socket.read_exact(&mut len)?;
    let len = usize::from_le_bytes(len);
    let mut frame = Vec::new();
    frame.try_reserve_exact(len).map_err(invalid)?;
    if socket.take(len as u64).read_to_end(&mut frame)? < len {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(frame)
}

fn invalid(error: impl std::error::Error + Send + Sync + 'static) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, error)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::FileExt;

    use super::*;

    #[test]
    fn a_message_arrives_with_its_blobs_and_its_file() {
        let (near, far) = UnixStream::pair().unwrap();
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(b"weights").unwrap();
        let blobs = [vec![7; 3 << 20], vec![], vec![1, 2]];

        let received = std::thread::scope(|scope| {
            scope.spawn(|| send(&near, &"hello", &blobs.each_ref(), Some(&file)).unwrap());
            receive::<String>(&far).unwrap()
        });
        let mut contents = [0; 7];
        received.file.unwrap().read_exact_at(&mut contents, 0).unwrap();
        assert_eq!((received.message.as_str(), &contents), ("hello", b"weights"));
        assert!(received.blobs == blobs);
    }

    #[test]
    fn a_frame_that_is_cut_short_or_absurd_is_an_error() {
        for (len, kind) in
            [(9, io::ErrorKind::UnexpectedEof), (u64::MAX, io::ErrorKind::InvalidData)]
        {
            let (mut near, far) = UnixStream::pair().unwrap();
            near.write_all([1, len, 0].map(u64::to_le_bytes).as_flattened()).unwrap();
            drop(near);
            assert_eq!(receive::<u8>(&far).err().map(|error| error.kind()), Some(kind));
        }
    }
}
