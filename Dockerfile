FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /out/mcpd ./cmd/mcpd && mkdir /out/data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/mcpd /usr/local/bin/mcpd
COPY --from=build --chown=nonroot:nonroot /out/data /data
VOLUME /data
EXPOSE 4317 4318
# A container is reached from outside its loopback, so mcpd starts only with keys or MCPD_NO_AUTH=true.
ENV MCPD_DATA=/data MCPD_LISTEN=0.0.0.0:4317,0.0.0.0:4318
ENTRYPOINT ["mcpd"]
CMD ["serve"]
