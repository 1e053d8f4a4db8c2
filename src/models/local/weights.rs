//! Reads tables of floats, or some rows of them, from a safetensors file. Unread rows cost no memory.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use safetensors::Dtype;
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
    pub rows: usize,
    pub width: usize,
}

impl Weights {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("model.safetensors");
        Self::read_header(&path)
            .with_context(|| format!("{} is damaged; delete it, and it is downloaded again", path.display()))
    }

    /// The file starts with the length of its header.
    fn read_header(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact_at(&mut length, 0)?;
        let length = u64::from_le_bytes(length);
        ensure!(length < MAX_HEADER_BYTES, "its header is too long");
        let mut header = vec![0; length as usize];
        file.read_exact_at(&mut header, 8)?;
        Ok(Self { file, header: serde_json::from_slice(&header)?, data_start: 8 + length })
    }

    pub fn table(&self, name: &str) -> Result<Table<'_>> {
        let info = self.header.info(name).with_context(|| format!("the model has no tensor {name}"))?;
        ensure!(info.dtype == Dtype::F32, "the model's tensor {name} is not of 32-bit floats");
        let (width, outer) = info.shape.split_last().with_context(|| format!("the model's tensor {name} is empty"))?;
        let start = self.data_start + info.data_offsets.0 as u64;
        Ok(Table { file: &self.file, start, rows: outer.iter().product(), width: *width })
    }
}

impl Table<'_> {
    /// Fills `floats` with the rows from one on.
    pub fn read_from(&self, row: usize, floats: &mut [f32]) -> Result<()> {
        let offset = (row * self.width * size_of::<f32>()) as u64;
        Ok(self.file.read_exact_at(bytemuck::cast_slice_mut(floats), self.start + offset)?)
    }

    pub fn first_rows(&self, count: usize) -> Result<Vec<f32>> {
        let mut floats = vec![0.0; count * self.width];
        self.read_from(0, &mut floats)?;
        Ok(floats)
    }

    pub fn whole(&self) -> Result<Vec<f32>> {
        self.first_rows(self.rows)
    }
}

#[cfg(test)]
mod samples {
    use safetensors::tensor::TensorView;

    use super::*;

    impl Weights {
        /// A file of these tensors, each with its name and shape, in a new temporary folder.
        pub fn sample(tensors: &[(&str, &[usize], &[f32])]) -> (tempfile::TempDir, Self) {
            let folder = tempfile::tempdir().unwrap();
            let views = tensors.iter().map(|(name, shape, values)| {
                (*name, TensorView::new(Dtype::F32, shape.to_vec(), bytemuck::cast_slice(values)).unwrap())
            });
            safetensors::serialize_to_file(views, None, &folder.path().join("model.safetensors")).unwrap();
            let weights = Self::open(folder.path()).unwrap();
            (folder, weights)
        }
    }
}
