//! An embedding in one signed byte for each dimension.

pub struct Vector {
    bytes: Vec<u8>,
    length: f32,
}

fn dot(a: &[u8], b: &[u8]) -> f32 {
    a.iter().zip(b).map(|(a, b)| i32::from(*a as i8) * i32::from(*b as i8)).sum::<i32>() as f32
}

/// The embedder's numbers as they are stored.
pub fn quantise(values: &[f32]) -> Vec<u8> {
    let largest = values.iter().fold(1e-9_f32, |largest, value| largest.max(value.abs()));
    values.iter().map(|value| (value / largest * 127.0).round() as i8 as u8).collect()
}

impl Vector {
    pub fn of(values: &[f32]) -> Self {
        let bytes = quantise(values);
        Self { length: dot(&bytes, &bytes).sqrt(), bytes }
    }

    pub fn cosine(&self, stored: &[u8]) -> f32 {
        dot(&self.bytes, stored) / (self.length * dot(stored, stored).sqrt()).max(1.0)
    }
}
