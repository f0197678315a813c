# Each role is optional, and its server is first contacted when a step needs it.
version: 1
navigator: { api: ollama, url: 'http://127.0.0.1:11434', model: 'qwen3.5:9b', dialect: computer-use }
# With mlx-vlm, "model" must be the very path or hub id that the server has loaded. For any other, it unloads that one.
# navigator: { api: openai, url: 'http://127.0.0.1:8080/v1', model: PATH-OR-HUB-ID, dialect: ui-tars-1.5 }
verifier: { api: ollama, url: 'http://127.0.0.1:11434', model: 'qwen3-vl:8b-instruct' }
reasoner: { api: ollama, url: 'http://127.0.0.1:11434', model: 'gemma3:12b' }
# For Chinese or Japanese, add this text reader. "deskhand models pull" gets it (20 MB).
# reader: { engine: pp-ocr }
allowedHosts: [] # any host but loopback must be listed
