//! Reads tensors, or single rows of them, from a safetensors file. It is not mapped, so unread rows cost no memory.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use candle_core::safetensors::Load;
use candle_core::{DType, Device, Tensor};
use safetensors::tensor::{Metadata, TensorInfo, TensorView};

const MAX_HEADER_BYTES: u64 = 1 << 20;

pub struct Weights {
    file: File,
    header: Metadata,
    data_start: u64,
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

    fn info(&self, name: &str) -> Result<&TensorInfo> {
        self.header.info(name).with_context(|| format!("the model has no tensor {name}"))
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        let info = self.info(name)?;
        let (start, end) = info.data_offsets;
        let mut bytes = vec![0; end - start];
        self.file.read_exact_at(&mut bytes, self.data_start + start as u64)?;
        as_floats(TensorView::new(info.dtype, info.shape.clone(), &bytes)?)
    }

    /// Some rows of a table. A night needs a few thousand of the word table's 250,000.
    pub fn rows(&self, name: &str, ids: &[u32]) -> Result<Tensor> {
        let info = self.info(name)?;
        let (start, _) = info.data_offsets;
        let width = info.shape.last().copied().unwrap_or(1);
        let row_bytes = width * info.dtype.bitsize() / 8;
        let mut bytes = vec![0; ids.len() * row_bytes];
        for (id, row) in ids.iter().zip(bytes.chunks_exact_mut(row_bytes)) {
            self.file.read_exact_at(row, self.data_start + (start + *id as usize * row_bytes) as u64)?;
        }
        as_floats(TensorView::new(info.dtype, vec![ids.len(), width], &bytes)?)
    }
}

fn as_floats(stored: TensorView) -> Result<Tensor> {
    Ok(stored.load(&Device::Cpu)?.to_dtype(DType::F32)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_float_is_read() {
        let values = [[1.0_f32, -2.0], [0.5, 4.0]];
        for kind in [DType::F32, DType::F16, DType::BF16] {
            let folder = tempfile::tempdir().unwrap();
            let table = Tensor::new(&values, &Device::Cpu).unwrap().to_dtype(kind).unwrap();
            table.save_safetensors("table", folder.path().join("model.safetensors")).unwrap();
            let weights = Weights::open(folder.path()).unwrap();
            assert_eq!(weights.tensor("table").unwrap().to_vec2::<f32>().unwrap(), values);
            assert_eq!(weights.rows("table", &[1]).unwrap().to_vec2::<f32>().unwrap(), [values[1]]);
        }
    }
}
