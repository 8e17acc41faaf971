//! Pictures as an animated GIF.

use super::squares::Picture;
use std::io::{self, Write};
use std::time::Duration;

/// A GIF that loops for ever. All its pictures have the size and the inks of the first.
pub struct Film<W: Write> {
    encoder: gif::Encoder<W>,
    scale: u32,
    hundredths: u16,
}

impl<W: Write> Film<W> {
    pub fn new(first: &Picture, scale: u32, delay: Duration, out: W) -> io::Result<Self> {
        let [width, height] = first.size(scale).map(|pixels| pixels as u16);
        let mut encoder =
            gif::Encoder::new(out, width, height, &first.palette()).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        // Browsers slow down anything quicker than 20 ms.
        Ok(Self { encoder, scale, hundredths: (delay.as_millis() / 10).clamp(2, u16::MAX.into()) as u16 })
    }

    /// The frame is compressed a row at a time, so its pixels are never all in memory.
    pub fn add(&mut self, picture: &Picture) -> io::Result<()> {
        let [width, height] = picture.size(self.scale).map(|pixels| pixels as u16);
        let code_bits = (picture.palette().len() / 3).next_power_of_two().ilog2().max(2) as u8;
        let (mut packed, mut memory) = (vec![code_bits], picture.budget.reservation());
        let mut packer = weezl::encode::Encoder::new(weezl::BitOrder::Lsb, code_bits);
        picture.write_pixels(self.scale, |line| {
            pack(&mut packer, line, &mut packed)?;
            Ok(memory.cover(packed.len())?)
        })?;
        packer.into_vec(&mut packed).encode_all(&[]).status.map_err(io::Error::other)?;
        let frame =
            gif::Frame { width, height, delay: self.hundredths, buffer: packed.into(), ..Default::default() };
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}

/// The packer's own loops expect the whole input at once, and would wait for more for ever.
fn pack(packer: &mut weezl::encode::Encoder, mut pixels: &[u8], packed: &mut Vec<u8>) -> io::Result<()> {
    let mut buffer = [0; 1024];
    while !pixels.is_empty() {
        let progress = packer.encode_bytes(pixels, &mut buffer);
        progress.status.map_err(io::Error::other)?;
        packed.extend(&buffer[..progress.consumed_out]);
        pixels = &pixels[progress.consumed_in..];
    }
    Ok(())
}
