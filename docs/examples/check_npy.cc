// Checks a NumPy file against a model's input: float32, with shape (1, 3, 224, 224).
//
//   ./dev demo [FILE.npy]
#include <upshot/exception.h>
#include <upshot/interop/system.h>

#include <fstream>
#include <iostream>
#include <sstream>

namespace npy {

const std::string kMagic = "\x93NUMPY";
const std::vector<long> kShape = {1, 3, 224, 224};
constexpr std::size_t kDataBytes = sizeof(float) * 3 * 224 * 224;

// A typed error is a plain struct. Callers read its fields, and never parse its message.
struct CutShort {
  std::size_t found;
  std::size_t needed;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::DataLoss,
                                          .format = "the file ends after %d of %d bytes"};
};

// These functions return Results, and each caller adds what it knows to an error on its way up.

upshot::Result<std::string> read(std::istream& in, std::size_t size) {
  std::string bytes(size, '\0');
  in.read(bytes.data(), std::ssize(bytes));
  if (in.bad()) return UPSHOT_ERRNO("the read failed");
  if (in.eof()) return CutShort{static_cast<std::size_t>(in.gcount()), size};
  return bytes;
}

upshot::Result<std::string> read_header(std::istream& in) {
  for (const char c : kMagic) {
    if (in.peek() != EOF && in.get() != static_cast<unsigned char>(c))
      return upshot::InvalidArgument("this is not a .npy file");
  }
  const int version = static_cast<unsigned char>(UPSHOT_TRY(read(in, 2))[0]);
  if (version < 1 || version > 3) return upshot::InvalidArgument("unknown .npy version %d", version);

  std::size_t size = 0;
  for (int shift = 0; const char byte : UPSHOT_TRY(read(in, version == 1 ? 2 : 4))) {
    size |= std::size_t{static_cast<unsigned char>(byte)} << std::exchange(shift, shift + 8);
  }
  UPSHOT_ENSURE_LE(size, 1 << 24, upshot::InvalidArgument("the header is over 16 MiB"));
  return read(in, size);
}

// The header is a Python dict: {'descr': '<f4', 'fortran_order': False, 'shape': (1, 3, 224, 224), }
upshot::Result<std::string> entry(std::string header, const std::string& key, char last) {
  std::erase(header, ' ');
  const std::size_t at = header.find("'" + key + "':");
  if (at == std::string::npos) return upshot::InvalidArgument("the header has no '%s'", key);
  header.erase(0, at + key.size() + 3);
  return header.substr(0, header.find_first_of({last, '}'}));
}

upshot::Result<std::vector<long>> parse_shape(const std::string& tuple) {
  std::istringstream in(tuple);
  std::vector<long> shape;
  for (long size = 0; in.ignore() >> size;) shape.push_back(size);
  if (!tuple.starts_with('(') || !in.eof())
    return upshot::InvalidArgument("the shape is not a tuple of numbers");
  return shape;
}

upshot::Status check(std::istream& in) {
  const std::string header = UPSHOT_TRY(read_header(in).context("reading the header"));
  const std::string dtype = UPSHOT_TRY(entry(header, "descr", ','));
  if (dtype != "'<f4'")
    return upshot::InvalidType("the dtype is %.40s, and the model takes float32, '<f4'", dtype);
  if (UPSHOT_TRY(entry(header, "fortran_order", ',')) != "False") {
    return upshot::InvalidArgument("the array is in Fortran order: save numpy.ascontiguousarray() of it");
  }
  const auto shape = UPSHOT_TRY(parse_shape(UPSHOT_TRY(entry(header, "shape", ')'))));
  UPSHOT_ENSURE_EQ(shape, kShape, upshot::InvalidArgument("wrong shape"));
  UPSHOT_RETURN_IF_ERROR(read(in, kDataBytes).context("reading the data"));
  return upshot::Ok();
}

upshot::Status check_file(const std::string& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in) return UPSHOT_ERRNO("opening %s", path);
  return check(in).context("checking %s", path);
}

// The public API throws, since its users expect that. The exception carries the error and a stack trace.
void require_input(std::istream& in) { upshot::throw_if_error(check(in)); }

}  // namespace npy

// Prints the outcome, and chooses the exit status by matching on the error's type or code.
int show(const upshot::Status& outcome) {
  std::cout << outcome.report();
  return upshot::match(
      outcome, [] { return 0; },
      [](const npy::CutShort& e) {
        std::cout << "At least " << e.needed - e.found << " bytes are missing: copy the file again.\n";
        return 3;
      },
      upshot::on<upshot::Code::NotFound>([] { return 2; }), [](const upshot::Status&) { return 1; });
}

std::istringstream sample(const char* dtype, const char* shape, std::size_t data_bytes) {
  const std::string header =
      upshot::format("{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n", dtype, shape);
  return std::istringstream(npy::kMagic + upshot::format("%c%c%c%c", 1, 0, header.size(), 0) + header +
                            std::string(data_bytes, '\0'));
}

int main(int argc, char** argv) {
  if (argc > 2) return show(upshot::InvalidArgument("give one file, or none for the built-in inputs"));
  if (argc == 2) return show(npy::check_file(argv[1]));

  std::pair<const char*, std::istringstream> inputs[] = {
      {"a good input", sample("<f4", "(1, 3, 224, 224)", npy::kDataBytes)},
      {"channels last", sample("<f4", "(1, 224, 224, 3)", npy::kDataBytes)},
      {"half a download", sample("<f4", "(1, 3, 224, 224)", npy::kDataBytes / 2)},
      {"a picture", std::istringstream("GIF89a")},
  };
  for (auto& [name, in] : inputs) {
    std::cout << "\n== " << name << "\n";
    show(npy::check(in));
  }

  std::cout << "\n== float64, through the API that throws\n";
  try {
    std::istringstream doubles = sample("<f8", "(1, 3, 224, 224)", 2 * npy::kDataBytes);
    npy::require_input(doubles);
  } catch (const upshot::InvalidTypeException& e) {
    std::cout << e.status().report();
  }
}
