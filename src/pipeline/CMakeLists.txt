kinlens_module(pipeline
  PUBLIC kinlens_core kinlens_exchange kinlens_formats kinlens_interpret kinlens_perceive
  PRIVATE kinlens_coding nlohmann_json::nlohmann_json OpenSSL::Crypto
  TEST kinlens_media_testing kinlens_models_testing)
include(${PROJECT_SOURCE_DIR}/cmake/Web.cmake)
kinlens_embed(kinlens_pipeline report_page ${report_page})
