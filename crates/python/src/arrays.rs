//! NumPy arrays in and out.

use std::any::Any;
use std::path::PathBuf;

use numpy::ndarray::ArrayView2;
use numpy::prelude::*;
use numpy::{Element, PyArray2, PyUntypedArray};
use patrol_core::Pages;
use patrol_io::{Array, Dtype, Source};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::errors::{wrong_type, wrong_value};
use crate::keywords::path;

type Untyped<'py> = Bound<'py, PyUntypedArray>;

/// A map or a layer as it was passed.
pub enum Raster<'py> {
    File(PathBuf),
    Array { values: Untyped<'py>, dtype: Dtype, mask: Option<Untyped<'py>> },
}

impl<'py> Raster<'py> {
    /// Takes a path, or anything that NumPy can make a 2-D array of.
    pub fn new(name: &str, value: &Bound<'py, PyAny>) -> PyResult<Self> {
        const EXPECTED: &str = "a 2-D array or a path";
        if let Some(path) = path(value)? {
            return Ok(Self::File(path));
        }
        let (mut values, mask) = split(name, value)?;
        match values.ndim() {
            0 => return Err(wrong_type(name, EXPECTED, value)),
            2 => {}
            _ => return Err(wrong_value(name, EXPECTED, shape_of(&values)?)),
        }
        if values.dtype().kind() == b'O' {
            values = values.call_method1("astype", ("float64",))?.cast_into()?;
        }
        let stored = values.dtype();
        let swapped = stored.is_native_byteorder() == Some(false);
        let dtype = Dtype::new(stored.kind(), stored.itemsize(), swapped)
            .map_err(|error| PyTypeError::new_err(format!("{name}: {error}")))?;
        Ok(Self::Array { values, dtype, mask })
    }

    /// Takes one raster or a list of them.
    pub fn list(name: &str, value: &Bound<'py, PyAny>) -> PyResult<Vec<Self>> {
        let items = items_of(value)?;
        let is_list = match items.as_deref() {
            Some([first, ..]) => path(first)?.is_some() || split(name, first)?.0.ndim() > 1,
            other => other.is_some(),
        };
        let items = items.filter(|_| is_list).unwrap_or_else(|| vec![value.clone()]);
        items.iter().map(|item| Self::new(name, item)).collect()
    }

    /// The number of cells, if it is known without reading a file.
    pub fn cells(&self) -> Option<usize> {
        if let Self::Array { values, .. } = self { Some(values.len()) } else { None }
    }

    pub fn source(&self) -> Source<'_> {
        match self {
            Self::File(path) => Source::File(path.clone()),
            Self::Array { values, dtype, mask } => {
                let (bytes, offset) = memory(values);
                let (shape, strides) = (values.shape(), values.strides());
                Source::Array(Array {
                    offset,
                    strides: [strides[0], strides[1]],
                    mask: mask.as_ref().map(|mask| memory(mask).0),
                    ..Array::new(bytes, *dtype, shape[0], shape[1])
                })
            }
        }
    }
}

/// The items of a list or a tuple.
fn items_of<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
    let is_list = value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>();
    is_list.then(|| value.try_iter()?.collect()).transpose()
}

/// A value as a plain array and, if it has one, its mask in row order.
pub fn split<'py>(
    name: &str,
    value: &Bound<'py, PyAny>,
) -> PyResult<(Untyped<'py>, Option<Untyped<'py>>)> {
    if let Ok(plain) = value.cast_exact::<PyUntypedArray>() {
        return Ok((plain.clone(), None));
    }
    let (py, numpy) = (value.py(), value.py().import("numpy")?);
    let named = |error: PyErr| match error.is_instance_of::<PyValueError>(py) {
        true => wrong_value(name, "rows of equal length", format!("others ({})", error.value(py))),
        false => error,
    };
    let is_subclass = |value: &Bound<'_, PyAny>| {
        value.is_instance_of::<PyUntypedArray>() && !value.is_exact_instance_of::<PyUntypedArray>()
    };
    if !is_subclass(value) && !items_of(value)?.is_some_and(|rows| rows.iter().any(is_subclass)) {
        return Ok((numpy.call_method1("asarray", (value,)).map_err(named)?.cast_into()?, None));
    }
    let ma = numpy.getattr("ma")?;
    let masked = ma.call_method1("asarray", (value,)).map_err(named)?;
    let mask = Some(masked.getattr("mask")?).filter(|mask| mask.is_instance_of::<PyUntypedArray>());
    let mask = mask.map(|mask| numpy.call_method1("ascontiguousarray", (mask,))).transpose()?;
    let values = numpy.call_method1("asarray", (masked,))?;
    Ok((values.cast_into()?, mask.map(Bound::cast_into).transpose()?))
}

/// An array's shape, for a message.
pub fn shape_of(array: &Untyped<'_>) -> PyResult<String> {
    Ok(format!("the shape {}", array.getattr("shape")?))
}

/// The bytes from an array's lowest element to its highest, and where its first one lies in them.
fn memory<'a>(array: &'a Untyped<'_>) -> (&'a [u8], usize) {
    if array.is_empty() {
        return (&[], 0);
    }
    let (mut before, mut after) = (0, array.dtype().itemsize());
    for (&count, &stride) in array.shape().iter().zip(array.strides()) {
        *(if stride < 0 { &mut before } else { &mut after }) += (count - 1) * stride.unsigned_abs();
    }
    // SAFETY: all elements lie in one allocation, which our reference keeps alive. As with NumPy's
    // own functions, it is up to the caller not to write to it from another thread meanwhile.
    let bytes = unsafe {
        let first =
            (*numpy::npyffi::_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data.cast::<u8>();
        std::slice::from_raw_parts(first.sub(before), before + after)
    };
    (bytes, before)
}

/// A new array, whose elements `fill` sets in row order.
pub fn filled<'py, T: Element>(
    py: Python<'py>,
    shape: [usize; 2],
    fill: impl FnOnce(&mut [T]),
) -> PyResult<Bound<'py, PyArray2<T>>> {
    // By way of Python, which reports a lack of memory as an exception.
    static EMPTY: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
    let array =
        EMPTY.import(py, "numpy", "zeros")?.call1(((shape[0], shape[1]), T::get_dtype(py)))?;
    let array = array.cast_into::<PyArray2<T>>()?;
    // SAFETY: the array is new, so nothing else refers to it.
    fill(unsafe { array.as_slice_mut() }?);
    Ok(array)
}

/// Holds the memory of a large result for as long as its array lives.
#[pyclass(frozen, module = "patrol_robot")]
struct Memory {
    _pages: Box<dyn Any + Send + Sync>,
}

/// An array that takes over `values`.
pub fn adopt<'py, T: Element + bytemuck::Pod>(
    py: Python<'py>,
    shape: [usize; 2],
    mut values: Pages<T>,
) -> PyResult<Bound<'py, PyArray2<T>>> {
    // Pages are rounded up to megabytes, which many small results should not each hold on to.
    if size_of_val(&values[..]) < 8 << 20 {
        return filled(py, shape, |array| array.copy_from_slice(&values));
    }
    assert_eq!(values.len(), shape[0] * shape[1]);
    let first = values.as_mut_ptr();
    let owner = Bound::new(py, Memory { _pages: Box::new(values) })?.into_any();
    // SAFETY: moving pages does not move their elements, and the owner never touches them again.
    Ok(unsafe { PyArray2::borrow_from_array(&ArrayView2::from_shape_ptr(shape, first), owner) })
}
