# Run as a script: writes OUTPUT, a source file that holds the TOML files of the given FOLDERS of FIXTURES.
set(entries "")
foreach(folder IN LISTS FOLDERS)
  file(GLOB paths "${FIXTURES}/${folder}/*.toml")
  foreach(path IN LISTS paths)
    get_filename_component(name "${path}" NAME_WLE)
    file(READ "${path}" text)
    string(APPEND entries "      {\"${folder}\", \"${name}\", R\"fixture(${text})fixture\"},\n")
  endforeach()
endforeach()

file(WRITE "${OUTPUT}" "#include \"bench/scenario/built_in.hpp\"

std::span<const sensebench::BuiltInFile> sensebench::built_in_files() {
  static const std::vector<BuiltInFile> files{
${entries}  };
  return files;
}
")
