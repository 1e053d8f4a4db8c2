//! An embedding in one signed byte for each dimension.

#[derive(Clone, Debug, Default)]
pub struct Vector {
    values: Vec<i8>,
    length: f32,
}

fn dot(a: &[i8], b: &[i8]) -> f32 {
    a.iter().zip(b).map(|(a, b)| i32::from(*a) * i32::from(*b)).sum::<i32>() as f32
}

/// The embedder's numbers as they are stored.
pub fn quantise(values: &[f32]) -> Vec<u8> {
    let largest = values.iter().fold(1e-9_f32, |largest, value| largest.max(value.abs()));
    values.iter().map(|value| (value / largest * 127.0).round() as i8 as u8).collect()
}

impl Vector {
    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        let values: Vec<i8> = bytes.iter().map(|byte| *byte as i8).collect();
        Self { length: dot(&values, &values).sqrt(), values }
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.values, &other.values) / (self.length * other.length).max(1.0)
    }
}
