#pragma once

#include "bench/sensors/sensor_spec.hpp"
#include "tests/support/faults.hpp"

// Sensors with one planted fault each, to show that the checks can fail.

namespace sensebench::test {

/// An approximate sensor named "faulty". With no fault it is right.
SensorSpec faulty_sensor(Sense sense, Fault fault);

}  // namespace sensebench::test
