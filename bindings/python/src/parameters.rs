//! Python's values as the parameters of a clause.

use pqskip::host::sql::{Context, Literal, Parameter};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{
    PyBool, PyByteArray, PyBytes, PyDate, PyDateTime, PyFloat, PyInt, PyList, PyMapping, PyString, PyTime, PyTuple,
    PyType, PyTzInfo,
};

use crate::arrow;
use crate::call::exception;

const NANOS_A_SECOND: i128 = 1_000_000_000;
const NANOS_A_DAY: i128 = 86_400 * NANOS_A_SECOND;
/// `date(1970, 1, 1).toordinal()`
const ORDINAL_OF_1970: i32 = 719_163;

/// Adds `parameters`, a sequence for `?` and `$1` or a mapping for `$name`, to `context`.
pub(crate) fn bind(parameters: &Bound<'_, PyAny>, context: &mut Context) -> PyResult<()> {
    if let Ok(mapping) = parameters.cast::<PyMapping>() {
        for item in mapping.items()? {
            let (name, value): (String, Bound<'_, PyAny>) = item.extract()?;
            context.named.insert(name, parameter(&value)?);
        }
    } else if parameters.is_instance_of::<PyList>() || parameters.is_instance_of::<PyTuple>() {
        context.positional = parameters.try_iter()?.map(|value| parameter(&value?)).collect::<PyResult<_>>()?;
    } else {
        return Err(wrong_type("params must be a list, a tuple or a dict", parameters));
    }
    Ok(())
}

fn parameter(value: &Bound<'_, PyAny>) -> PyResult<Parameter> {
    if let Some(literal) = literal(value)? {
        return Ok(Parameter::Value(literal));
    } else if let Some(chunks) = arrow::chunks(value)? {
        return value.py().detach(|| Parameter::list_from_arrow(&chunks)).map_err(exception);
    }
    let refuse = |value: &Bound<'_, PyAny>| {
        wrong_type(
            "a parameter must be None, a number, a string, bytes, a date, a time, a UUID or a list of those",
            value,
        )
    };
    let items = value.try_iter().ok().filter(|_| value.cast::<PyMapping>().is_err()).ok_or_else(|| refuse(value))?;
    let item = |item: PyResult<Bound<'_, PyAny>>| {
        value.py().check_signals()?;
        let item = item?;
        literal(&item)?.ok_or_else(|| refuse(&item))
    };
    Ok(Parameter::List(items.map(item).collect::<PyResult<_>>()?))
}

/// `None` if it is not one value.
fn literal(value: &Bound<'_, PyAny>) -> PyResult<Option<Literal>> {
    static DECIMAL: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    static UUID: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let py = value.py();
    let decimal = || Literal::decimal(value.str()?.to_str()?).map_err(exception);
    Ok(Some(if value.is_none() {
        Literal::Null
    } else if let Ok(text) = value.cast::<PyString>() {
        Literal::Text(text.to_str()?.into())
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Literal::Boolean(flag.is_true())
    } else if value.is_instance_of::<PyInt>() {
        value.extract::<i64>().map_or_else(|_| decimal(), |integer| Ok(Literal::integer(integer.into())))?
    } else if let Ok(float) = value.cast::<PyFloat>() {
        Literal::Double(float.value())
    } else if let Ok(bytes) = value.cast::<PyBytes>() {
        Literal::Blob(bytes.as_bytes().into())
    } else if let Ok(bytes) = value.cast::<PyByteArray>() {
        Literal::Blob(bytes.to_vec().into())
    } else if value.is_instance_of::<PyDateTime>() {
        timestamp(value)?
    } else if value.is_instance_of::<PyDate>() {
        Literal::Date { days: value.call_method0("toordinal")?.extract::<i32>()? - ORDINAL_OF_1970 }
    } else if value.is_instance_of::<PyTime>() && value.getattr("tzinfo")?.is_none() {
        let parts = [("hour", 3600 * NANOS_A_SECOND), ("minute", 60 * NANOS_A_SECOND), ("second", NANOS_A_SECOND)];
        Literal::Time { nanos: (nanos(value, parts)? + nanos(value, [("microsecond", 1000)])?) as i64 }
    } else if value.is_instance(DECIMAL.import(py, "decimal", "Decimal")?)? {
        decimal()?
    } else if value.is_instance(UUID.import(py, "uuid", "UUID")?)? {
        Literal::Uuid(value.getattr("bytes")?.extract()?)
    } else {
        return numpy_number(value)?.map_or(Ok(None), |number| literal(&number));
    }))
}

fn timestamp(value: &Bound<'_, PyAny>) -> PyResult<Literal> {
    let py = value.py();
    let is_instant = !value.call_method0("utcoffset")?.is_none();
    let utc = PyTzInfo::utc(py)?;
    let since_1970 = value.sub(PyDateTime::new(py, 1970, 1, 1, 0, 0, 0, 0, is_instant.then_some(&*utc))?)?;
    let mut nanos_since_1970 =
        nanos(&since_1970, [("days", NANOS_A_DAY), ("seconds", NANOS_A_SECOND), ("microseconds", 1000)])?;
    // That of pandas has these too.
    if since_1970.hasattr("nanoseconds")? {
        nanos_since_1970 += nanos(&since_1970, [("nanoseconds", 1)])?;
    }
    Ok(if is_instant { Literal::instant(nanos_since_1970) } else { Literal::wall_clock(nanos_since_1970) })
}

/// The sum of some attributes, each of which counts units of so many nanoseconds.
fn nanos<const N: usize>(value: &Bound<'_, PyAny>, parts: [(&str, i128); N]) -> PyResult<i128> {
    parts.into_iter().map(|(name, unit)| Ok(i128::from(value.getattr(name)?.extract::<i64>()?) * unit)).sum()
}

/// Python's own form of a NumPy boolean, integer or float.
fn numpy_number<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    let kind = || value.getattr("dtype")?.getattr("kind")?.extract::<char>();
    let is_one = kind().is_ok_and(|kind| "biuf".contains(kind)) && value.len().is_err();
    // A long double has no such form, and gives itself.
    Ok(is_one.then(|| value.call_method0("item")).transpose()?.filter(|item| !item.get_type().is(value.get_type())))
}

fn wrong_type(rule: &str, value: &Bound<'_, PyAny>) -> PyErr {
    let name = value.get_type().fully_qualified_name();
    name.map_or_else(|error| error, |name| PyTypeError::new_err(format!("{rule}, not {name}")))
}
