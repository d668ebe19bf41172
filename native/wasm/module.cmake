# Makes the addon a WebAssembly module, with one thread. emnapi gives it the API that Node gives a native one.
add_compile_options(-msimd128 -fwasm-exceptions)
add_executable(fprompt ${ADDON_SOURCES})
target_compile_definitions(fprompt PRIVATE "NAPI_EXTERN=__attribute__((__import_module__(\"env\")))")
target_link_libraries(fprompt PRIVATE ${FPROMPT_EMNAPI}/lib/wasm32-emscripten/libemnapi-basic.a)
# The objects are optimised already. Linking above -O1 needs a newer Binaryen than conda-forge pairs with Emscripten.
target_link_options(fprompt PRIVATE
  -O1 -Wl,--strip-all -msimd128 -fwasm-exceptions --no-entry
  --js-library=${FPROMPT_EMNAPI}/dist/library_napi.js
  -sEXPORTED_FUNCTIONS=_malloc,_free,_napi_register_wasm_v1,_node_api_module_get_api_version_v1
  -sEXPORTED_RUNTIME_METHODS=emnapiInit,HEAPU8
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=4MB
  -sENVIRONMENT=node -sFILESYSTEM=0 -sMODULARIZE -sWASM_ASYNC_COMPILATION=0)
