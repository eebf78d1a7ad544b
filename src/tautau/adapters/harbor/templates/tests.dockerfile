FROM debian:12-slim
COPY test.sh /tests/test.sh
