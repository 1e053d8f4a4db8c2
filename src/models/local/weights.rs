//! Reads tensors, or single rows of them, from a safetensors file.

use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use candle_core::{DType, Device, Tensor};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Place {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

pub struct Weights {
    file: File,
    start: u64,
    places: HashMap<String, Place>,
}

impl Weights {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("model.safetensors");
        let open = || {
            let (file, mut length) = (File::open(&path)?, [0; 8]);
            file.read_exact_at(&mut length, 0)?;
            let length = u64::from_le_bytes(length);
            ensure!(length < 1 << 20, "its header is too long");
            let mut header = vec![0; length as usize];
            file.read_exact_at(&mut header, 8)?;
            Ok(Self { file, start: 8 + length, places: serde_json::from_slice(&header)? })
        };
        open().with_context(|| format!("{} is damaged; delete it, and it is downloaded again", path.display()))
    }

    fn place(&self, name: &str) -> Result<(&Place, DType)> {
        let place = self.places.get(name).with_context(|| format!("the model has no tensor {name}"))?;
        Ok((place, if place.dtype == "F16" { DType::F16 } else { DType::F32 }))
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        let (place, dtype) = self.place(name)?;
        let mut bytes = vec![0; place.shape.iter().product::<usize>() * dtype.size_in_bytes()];
        self.file.read_exact_at(&mut bytes, self.start + place.data_offsets[0])?;
        Ok(Tensor::from_raw_buffer(&bytes, dtype, &place.shape, &Device::Cpu)?.to_dtype(DType::F32)?)
    }

    /// Some rows of a table. A night needs a few thousand of the word table's 250,000.
    pub fn rows(&self, name: &str, ids: &[u32]) -> Result<Tensor> {
        let (place, dtype) = self.place(name)?;
        let width = place.shape.last().copied().unwrap_or(1);
        let row_bytes = width * dtype.size_in_bytes();
        let mut bytes = vec![0; ids.len() * row_bytes];
        for (id, row) in ids.iter().zip(bytes.chunks_exact_mut(row_bytes)) {
            self.file.read_exact_at(row, self.start + place.data_offsets[0] + u64::from(*id) * row_bytes as u64)?;
        }
        Ok(Tensor::from_raw_buffer(&bytes, dtype, &[ids.len(), width], &Device::Cpu)?.to_dtype(DType::F32)?)
    }
}
