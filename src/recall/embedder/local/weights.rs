//! Reads tables of numbers, or some rows of them, from a safetensors file. Unread rows cost no memory.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use safetensors::tensor::Metadata;

const MAX_HEADER_BYTES: u64 = 1 << 20;

pub struct Weights {
    file: File,
    header: Metadata,
    data_start: u64,
}

/// A tensor of one or two dimensions, still on disk.
pub struct Table<'w> {
    file: &'w File,
    start: u64,
    bytes_of_a_value: usize,
    pub rows: usize,
    pub width: usize,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        let opened = File::open(path).map_err(Into::into).and_then(Self::of);
        opened.with_context(|| format!("{} is damaged; delete it, and it is downloaded again", path.display()))
    }

    /// The file starts with the length of its header.
    pub fn of(file: File) -> Result<Self> {
        let mut length = [0; 8];
        file.read_exact_at(&mut length, 0)?;
        let length = u64::from_le_bytes(length);
        ensure!(length < MAX_HEADER_BYTES, "its header is too long");
        let mut header = vec![0; length as usize];
        file.read_exact_at(&mut header, 8)?;
        let header: Metadata = serde_json::from_slice(&header)?;
        let data_start = 8 + length;
        ensure!(file.metadata()?.len() == data_start + header.data_len() as u64, "it is not of its full length");
        Ok(Self { file, header, data_start })
    }

    pub fn table(&self, name: &str) -> Result<Table<'_>> {
        let info = self.header.info(name).with_context(|| format!("the model has no tensor {name}"))?;
        let (width, outer) = info.shape.split_last().with_context(|| format!("the model's tensor {name} is empty"))?;
        Ok(Table {
            file: &self.file,
            start: self.data_start + info.data_offsets.0 as u64,
            bytes_of_a_value: info.dtype.bitsize() / 8,
            rows: outer.iter().product(),
            width: *width,
        })
    }
}

impl Table<'_> {
    /// Fills `values` with the rows from one on.
    pub fn read_from<T: Pod>(&self, row: usize, values: &mut [T]) -> Result<()> {
        ensure!(size_of::<T>() == self.bytes_of_a_value, "a tensor of the model has another type than expected");
        let offset = (row * self.width * size_of::<T>()) as u64;
        Ok(self.file.read_exact_at(bytemuck::cast_slice_mut(values), self.start + offset)?)
    }

    pub fn first_rows<T: Pod>(&self, count: usize) -> Result<Vec<T>> {
        let mut values = vec![T::zeroed(); count * self.width];
        self.read_from(0, &mut values)?;
        Ok(values)
    }

    pub fn whole<T: Pod>(&self) -> Result<Vec<T>> {
        self.first_rows(self.rows)
    }
}
