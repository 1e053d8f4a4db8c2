//! The model in the form in which it is used: its layers in bytes, and its vocabulary as hashes.
//!
//! Working that out takes longer than all the rest of a hook, so it is kept in a file of the cache folder.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use tempfile::NamedTempFile;

use super::weights::Weights;

/// A tensor of the prepared file.
pub struct Part {
    name: String,
    kind: Dtype,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Part {
    pub fn new<T: bytemuck::Pod>(name: String, kind: Dtype, shape: &[usize], values: &[T]) -> Self {
        Self { name, kind, shape: shape.to_vec(), bytes: bytemuck::cast_slice(values).to_vec() }
    }
}

/// Opens the file at `place`, or makes it. Where it cannot be kept, it lasts as long as what is returned.
pub fn open_or_make(place: Option<&Path>, make: impl FnOnce() -> Result<Vec<Part>>) -> Result<Weights> {
    if let Some(weights) = place.and_then(|place| Weights::open(place).ok()) {
        return Ok(weights);
    }
    let parts = make()?;
    let views = parts.iter().map(|part| Ok((&part.name, TensorView::new(part.kind, part.shape.clone(), &part.bytes)?)));
    let bytes = safetensors::serialize(views.collect::<Result<Vec<_>>>()?, None)?;
    match place.and_then(|place| keep(place, &bytes).ok()) {
        Some(file) => Weights::of(file),
        None => {
            let mut file = tempfile::tempfile()?;
            file.write_all(&bytes)?;
            Weights::of(file)
        }
    }
}

/// Whole or not at all, as another process may be opening it.
fn keep(place: &Path, bytes: &[u8]) -> Result<File> {
    let folder = place.parent().unwrap_or(place);
    std::fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    crate::history::disk::sync(file.as_file())?;
    Ok(file.persist(place)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_made_once_and_again_if_it_was_cut_short() {
        let folder = tempfile::tempdir().unwrap();
        let place = folder.path().join("cache/model");
        let first_of = |place: Option<&Path>, value: f32| {
            let weights = open_or_make(place, || Ok(vec![Part::new("t".into(), Dtype::F32, &[1], &[value])])).unwrap();
            weights.table("t").unwrap().whole::<f32>().unwrap()[0]
        };
        assert_eq!([first_of(Some(&place), 1.0), first_of(Some(&place), 2.0)], [1.0, 1.0]);
        let file = File::options().write(true).open(&place).unwrap();
        file.set_len(file.metadata().unwrap().len() - 1).unwrap();
        assert_eq!(first_of(Some(&place), 3.0), 3.0);
        assert_eq!([first_of(None, 4.0), first_of(Some(&place.join("below a file")), 5.0)], [4.0, 5.0]);
    }
}
