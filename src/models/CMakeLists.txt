kinlens_module(models
  PUBLIC kinlens_core opencv_core
  PRIVATE kinlens_nn kinlens_signal kinlens_formats nlohmann_json::nlohmann_json opencv_imgproc
  TEST kinlens_hub kinlens_media opencv_objdetect)
kinlens_embed(kinlens_models voice_probe_text ${CMAKE_CURRENT_SOURCE_DIR}/voice_probe.txt)
