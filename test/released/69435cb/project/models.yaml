version: 1
reader: { engine: pp-ocr }
navigator: { api: ollama, url: 'http://127.0.0.1:11434', model: 'qwen3.5:9b', dialect: computer-use }
verifier: { api: ollama, url: 'http://127.0.0.1:11434', model: 'qwen3-vl:8b-instruct' }
