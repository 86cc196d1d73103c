#pragma once

#include <string>
#include <string_view>

#include "signal/sightings.h"

/// How the `people` stage keeps its findings in Percept::records.
namespace kinlens::perceive {

/// Looks and the parts of a flow are kept to the accuracy of fp16.
void append_records(const signal::Sightings& sightings, std::string& records);

/// All that was appended, as one.
signal::Sightings sightings_in(std::string_view records);

}  // namespace kinlens::perceive
