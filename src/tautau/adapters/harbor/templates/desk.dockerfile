# The sealed part: it serves the kit's callbacks, and scores the submission.
FROM python:3.11-slim
RUN apt-get update && apt-get install -y --no-install-recommends bubblewrap libgl1 libglib2.0-0 \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /desk
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
ENV PYTHONPATH=/desk/src
CMD ["sh", "-c", "python -m tautau.adapters.harbor.desk serve /kit /sealed && sleep infinity"]
