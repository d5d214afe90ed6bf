//! NumPy's `.npy` and `.npz` formats.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};

use half::f16;
use npyz::{NpyFile, TypeChar, WriteOptions, WriterBuilder};
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Array, Elements, TensorType, aten};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{Check, Error, raw};

pub fn names(bytes: &[u8]) -> Result<HashSet<String>, Error> {
    let zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    Ok(zip.file_names().filter_map(|name| name.strip_suffix(".npy")).map(str::to_owned).collect())
}

fn damaged(cause: ZipError) -> Error {
    Error(format!("not a .npz file, or cut short: {cause}"))
}

pub fn read_npz(bytes: &[u8], inputs: &[&aten::Value], check: Check) -> Result<Vec<Array>, Error> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let read = |input: &&aten::Value| {
        let Some(index) = zip.index_for_name(&format!("{}.npy", input.name)) else {
            let held = zip.file_names().map(|name| name.trim_end_matches(".npy"));
            return Err(Error::missing(input, held));
        };
        let mut entry = BufReader::new(zip.by_index(index).map_err(damaged)?);
        let array = read_npy(&mut entry, input, check)?;
        // An entry's checksum is compared only by a read that meets its end.
        entry.fill_buf().map_err(|cause| damaged(cause.into()))?;
        Ok(array)
    };
    inputs.iter().map(read).collect()
}

/// The shape is checked first, so a header cannot make this read more than the model takes.
pub fn read_npy(reader: impl Read, input: &aten::Value, check: Check) -> Result<Array, Error> {
    let name = &input.name;
    let damaged = |cause| Error(format!("tensor `{name}` is not a whole NumPy array: {cause}"));
    let file = NpyFile::new(reader).map_err(damaged)?;
    let shape: Vec<_> = file.shape().iter().map(|&size| size as usize).collect();
    check(&shape, input)?;

    let dtype = dtype_of(&file.dtype());
    let dtype = dtype.ok_or_else(|| Error::foreign_dtype(name, &file.dtype().descr()))?;
    let elements = match dtype {
        DType::Bool => row_major(file, &shape, |x: bool| i64::from(x)),
        DType::U8 => row_major(file, &shape, |x: u8| i64::from(x)),
        DType::I8 => row_major(file, &shape, |x: i8| i64::from(x)),
        DType::I16 => row_major(file, &shape, |x: i16| i64::from(x)),
        DType::I32 => row_major(file, &shape, |x: i32| i64::from(x)),
        DType::I64 => row_major(file, &shape, |x: i64| x),
        DType::F16 | DType::BF16 => row_major(file, &shape, f16::to_f32),
        DType::F32 => row_major(file, &shape, |x: f32| x),
        DType::F64 => row_major(file, &shape, |x: f64| x as f32),
    };
    Ok(Array::new(TensorType { dtype, shape }, elements.map_err(damaged)?))
}

pub fn to_npz<'a>(tensors: impl Iterator<Item = (String, &'a Array)>) -> Result<Vec<u8>, Error> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, array) in tensors {
        zip.start_file(format!("{name}.npy"), options.large_file(true)).map_err(unencodable)?;
        zip.write_all(&to_npy(array)?).map_err(unencodable)?;
    }
    Ok(zip.finish().map_err(unencodable)?.into_inner())
}

pub fn to_npy(array: &Array) -> Result<Vec<u8>, Error> {
    let dtype = npyz::DType::Plain(descriptor(array.dtype())?.parse().map_err(unencodable)?);
    let shape: Vec<_> = array.shape().iter().map(|&size| size as u64).collect();
    let header = WriteOptions::new_header_only().dtype(dtype).shape(&shape).writer(Vec::new());
    let mut bytes = header.write_header_only().map_err(unencodable)?;
    bytes.extend(raw::encode(array));
    Ok(bytes)
}

/// NumPy's name for a little-endian dtype.
pub fn descriptor(dtype: DType) -> Result<&'static str, Error> {
    Ok(match dtype {
        DType::Bool => "|b1",
        DType::U8 => "|u1",
        DType::I8 => "|i1",
        DType::I16 => "<i2",
        DType::I32 => "<i4",
        DType::I64 => "<i8",
        DType::F16 => "<f2",
        DType::F32 => "<f4",
        DType::F64 => "<f8",
        DType::BF16 => return Err(Error("NumPy has no bf16; use .safetensors".into())),
    })
}

fn dtype_of(stored: &npyz::DType) -> Option<DType> {
    let npyz::DType::Plain(stored) = stored else { return None };
    Some(match (stored.type_char(), stored.size_field()) {
        (TypeChar::Bool, 1) => DType::Bool,
        (TypeChar::Uint, 1) => DType::U8,
        (TypeChar::Int, 1) => DType::I8,
        (TypeChar::Int, 2) => DType::I16,
        (TypeChar::Int, 4) => DType::I32,
        (TypeChar::Int, 8) => DType::I64,
        (TypeChar::Float, 2) => DType::F16,
        (TypeChar::Float, 4) => DType::F32,
        (TypeChar::Float, 8) => DType::F64,
        _ => return None,
    })
}

fn row_major<Stored: npyz::Deserialize + Copy, Held>(
    file: NpyFile<impl Read>,
    shape: &[usize],
    convert: impl Fn(Stored) -> Held,
) -> io::Result<Elements>
where
    Vec<Held>: Into<Elements>,
{
    let strides: Vec<_> = file.strides().iter().map(|&stride| stride as usize).collect();
    let stored = file.into_vec()?;
    Ok(raw::positions(shape, &strides).map(|at| convert(stored[at])).collect::<Vec<_>>().into())
}

fn unencodable(cause: impl Display) -> Error {
    Error(format!("cannot be encoded: {cause}"))
}
