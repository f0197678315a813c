# For 32 GB. Beside one VM of 8 GB, the navigator stays loaded, and the verifier and the reasoner take turns.
# Ollama's Mac app runs the server itself. Run these, also after each restart of the Mac, then quit the app and open it again:
#   launchctl setenv OLLAMA_MAX_LOADED_MODELS 2
#   launchctl setenv OLLAMA_NUM_PARALLEL 1
#   launchctl setenv OLLAMA_FLASH_ATTENTION 1
#   launchctl setenv OLLAMA_KV_CACHE_TYPE q8_0
#   launchctl setenv OLLAMA_NO_CLOUD 1
# Without the app, put the same variables in the environment of "ollama serve".
version: 1
navigator: { api: ollama, url: 'http://127.0.0.1:11434', model: 'qwen3.5:9b', dialect: computer-use }
verifier: { api: ollama, url: 'http://127.0.0.1:11434', model: 'qwen3-vl:8b-instruct' }
reasoner: { api: ollama, url: 'http://127.0.0.1:11434', model: 'gemma3:12b' }
