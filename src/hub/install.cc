#include "hub/install.h"

#include <sys/stat.h>
#include <zip.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>

#include "core/environment.h"
#include "core/error.h"
#include "core/hash.h"
#include "hub/checksums.h"
#include "hub/inspect.h"
#include "hub/places.h"
#include "net/address.h"
#include "net/download.h"

namespace kinlens::hub {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kOptionalPatience(5);

/// What has to be downloaded for one file: the file itself, or the package that holds it.
struct Source {
  net::Download request;  ///< Its limit is the exact size.
  std::string sha256;
};

std::string hub_token() {
  std::string token = environment_variable("HF_TOKEN").value_or("");
  // A token that came from a file often ends with a line break, which would end the header.
  std::erase_if(token, [](unsigned char letter) { return letter <= ' '; });
  return token;
}

Source source_of(const Model& model, const ModelFile& file) {
  if (const auto& package = model.package) {
    return {{.url = package->url, .limit_bytes = package->bytes}, package->sha256};
  }
  net::Download request{
      .url = hub_url(model, file), .bearer_token = hub_token(), .limit_bytes = file.bytes};
  if (model.is_optional) {
    request.attempts = 1;
    request.connect_timeout = request.stall_timeout = kOptionalPatience;
  }
  return {request, file.sha256};
}

std::string host_of(const Model& model) {
  try {
    return net::parse_address(source_of(model, model.files.front()).request.url).host;
  } catch (const UsageError&) {
    throw ModelError(
        "{}: cannot be downloaded, because HF_ENDPOINT is not a web address; give one that starts "
        "with https:// or http://",
        model.name);
  }
}

std::string size_text(uint64_t bytes) {
  const double megabytes = static_cast<double>(bytes) / 1e6;
  if (megabytes >= 1000) return fmt::format("{:.1f} GB", megabytes / 1000);
  if (megabytes >= 1) return fmt::format("{:.0f} MB", megabytes);
  return fmt::format("{} kB", (bytes + 999) / 1000);
}

void download_checked(const Source& source, const net::Consumer& consume, const net::Meter& meter) {
  Sha256 hash;
  net::download(
      source.request,
      [&](std::string_view bytes) {
        hash.add(bytes);
        consume(bytes);
      },
      meter);
  if (hash.finish() != source.sha256) {
    throw net::NetworkError(net::parse_address(source.request.url).shown,
                            "what arrived has the wrong checksum");
  }
}

std::string unpack(const std::string& package, const Model& model, const ModelFile& file) {
  std::unique_ptr<zip_source_t, decltype(&zip_source_free)> source(
      zip_source_buffer_create(package.data(), package.size(), 0, nullptr), zip_source_free);
  const std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open_from_source(source.get(), ZIP_RDONLY, nullptr), zip_discard);
  if (archive) zip_source_keep(source.get());  // The archive took over the first reference.
  const std::string name = model.package->member_prefix + file.name;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member(
      archive ? zip_fopen(archive.get(), name.c_str(), 0) : nullptr, zip_fclose);

  std::string bytes(file.bytes, '\0');
  if (!member || zip_fread(member.get(), bytes.data(), bytes.size()) < 0 ||
      sha256(bytes) != file.sha256) {
    throw ModelError(
        "{}: its package does not hold the expected {}; report this to the kinlens project",
        model.name, name);
  }
  return bytes;
}

// Models are public, and a lab may share one cache. So unlike results, these folders follow the
// user's umask, and files are as open as their folder. A failure here shows at the next write.
void make_folder_for(const Path& file) {
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
}

mode_t shared_mode(const Path& file) {
  struct stat folder{};
  ::stat(file.parent_path().c_str(), &folder);
  return (folder.st_mode & DEFFILEMODE) | S_IRUSR | S_IWUSR;
}

void store(const Model& model, const ModelFile& file, const Path& target, const net::Meter& meter) {
  make_folder_for(target);
  AtomicFile output(target);
  ::fchmod(output.descriptor(), shared_mode(target));
  const Source source = source_of(model, file);
  if (model.package) {
    std::string package;
    download_checked(source, [&](std::string_view bytes) { package += bytes; }, meter);
    output.write(unpack(package, model, file));
  } else {
    download_checked(source, [&](std::string_view bytes) { output.write(bytes); }, meter);
  }
  output.commit();
  remember_sha256(target, file.sha256);
}

void show(const Slot& slot) {
  make_folder_for(slot.visible);
  std::error_code error;
  fs::remove(slot.visible, error);
  fs::create_symlink(slot.content.lexically_relative(slot.visible.parent_path()), slot.visible,
                     error);
  if (error) fs::rename(slot.content, slot.visible, error);  // Some file systems have no links.
  if (error) {
    throw OutputError("{}: cannot be written ({}); choose a folder that you can write to",
                      slot.visible, error.message());
  }
}

bool is_sound(const Path& path, const ModelFile& file) {
  return !fault_of(path, file, Depth::kRemembered);
}

void install_file(const Model& model, const ModelFile& file, const net::Meter& meter) {
  const Slot slot = slot_of(model, file);
  make_folder_for(slot.lock);
  const FileLock lock(slot.lock);
  ::chmod(slot.lock.c_str(), shared_mode(slot.lock));
  if (is_sound(slot.visible, file)) return;  // Another process was first.
  if (!is_sound(slot.content, file)) store(model, file, slot.content, meter);
  if (!is_sound(slot.visible, file)) show(slot);
}

std::string_view remedy_for(const Model& model, const net::NetworkError& error) {
  const int status = error.refusal().value_or(0);
  if (!model.package && (status == 401 || status == 403 || status == 404)) {
    return "check HF_TOKEN and HF_ENDPOINT";
  }
  return "check the connection, any proxy and its certificates (SSL_CERT_FILE), and run again";
}

}  // namespace

void install(const Model& model, const std::vector<ModelFile>& files, const Progress& progress) {
  // Content that another revision brought into the cache only needs a link.
  std::vector<uint64_t> sizes;
  uint64_t total = 0;
  for (const ModelFile& file : files) {
    const Slot slot = slot_of(model, file);
    const bool needed = !is_sound(slot.content, file);
    if (needed && is_offline()) {
      throw ModelError(
          "{}, and HF_HUB_OFFLINE forbids a download; run 'kinlens models pull {}' without it, or "
          "put the model under KINLENS_MODELS",
          fault_of(slot.visible, file, Depth::kRemembered).value_or(model.name), model.name);
    }
    sizes.push_back(needed ? source_of(model, file).request.limit_bytes : 0);
    total += sizes.back();
  }

  const std::string activity =
      fmt::format("downloading {} ({}) from {}", model.name, size_text(total), host_of(model));
  uint64_t done = 0;
  const net::Meter meter = [&](uint64_t received) {
    if (total == 0) return;
    progress(activity,
             std::min(1.0, static_cast<double>(done + received) / static_cast<double>(total)));
  };
  try {
    meter(0);
    for (size_t i = 0; i < files.size(); ++i) {
      install_file(model, files[i], meter);
      done += sizes[i];
    }
    meter(0);
  } catch (const net::NetworkError& error) {
    throw ModelError("{}: cannot be downloaded ({}); {}, or put the model under KINLENS_MODELS",
                     model.name, error.what(), remedy_for(model, error));
  } catch (const OutputError& error) {
    throw ModelError("{}, or move the models with {}", error.what(),
                     model.package ? "XDG_CACHE_HOME" : "HF_HOME");
  }
}

}  // namespace kinlens::hub
